/** Bad files and records: what each task has passed over, and whether the job may go on. */
package dev.annoop.runtime.internal.skip;

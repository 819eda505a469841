/** What a job is, what a run asks of it, and what its tasks are told. */
package dev.annoop.runtime.internal.spec;

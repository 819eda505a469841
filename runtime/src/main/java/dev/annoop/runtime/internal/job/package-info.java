/** One job in one process: its definition, its plan, and the state of its tasks. */
package dev.annoop.runtime.internal.job;

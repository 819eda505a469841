/** One job in one process: its plan, the state of its tasks, and their side files. */
package dev.annoop.runtime.internal.job;

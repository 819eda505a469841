/** A job's output as the client sees it: checked and opened before the job, and measured after. */
package dev.annoop.runtime.internal.output;

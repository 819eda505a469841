/** Keeps a job's work hidden inside its output folder, and publishes the result. */
package dev.annoop.runtime.internal.commit;

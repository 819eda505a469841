/** What a job is and how a run ends, as data, and the failures that any part may throw. */
package dev.annoop.runtime.internal.model;

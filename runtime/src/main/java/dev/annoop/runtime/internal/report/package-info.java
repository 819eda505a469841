/** What a run has done, and how that is shown: as a summary, as JSON or as a page. */
package dev.annoop.runtime.internal.report;

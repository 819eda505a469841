/** Internal: plans splits from the listed files, and reads their records. */
package dev.annoop.runtime.input;

/** Internal: settings, text and error types that the other packages share. */
package dev.annoop.runtime.common;

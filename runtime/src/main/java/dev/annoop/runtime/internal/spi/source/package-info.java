/** What a source implements: it plans its pieces on the client, and reads them in tasks. */
package dev.annoop.runtime.internal.spi.source;

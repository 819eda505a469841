/** What a sink implements: tasks write rows and leave fragments, which the client commits. */
package dev.annoop.runtime.internal.spi.sink;

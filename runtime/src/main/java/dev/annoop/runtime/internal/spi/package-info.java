/**
 * All that the formats, the connectors and the tools may see of the runtime. It uses nothing else
 * of it. This package has the failures, limits and buffers that the ones below it share.
 */
package dev.annoop.runtime.internal.spi;

/** From input arguments to records: listing, splits, decompression, readers and bad input. */
package dev.annoop.runtime.internal.source;

/** What a format of rows implements, and the file that it is given. */
package dev.annoop.runtime.internal.spi.format;

/** Rows: their schemas, their conversion to and from columns, and the formats of their files. */
package dev.annoop.runtime.internal.format;

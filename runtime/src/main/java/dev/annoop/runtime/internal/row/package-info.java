/** Rows and plain types: their shapes, and exact conversion of what files hold. */
package dev.annoop.runtime.internal.row;

/** What the text formats share: a file's characters, and a buffer of rows. */
package dev.annoop.runtime.internal.format.text;

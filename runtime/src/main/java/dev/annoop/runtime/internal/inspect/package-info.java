/**
 * Opens the files of a folder for the tools, which have no row class to say what the files hold.
 */
package dev.annoop.runtime.internal.inspect;

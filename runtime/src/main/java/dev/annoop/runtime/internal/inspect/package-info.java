/**
 * Opens the files of a folder for the tools, which have no row class to say what the files hold. It
 * also gives them, and connectors, the runtime's services.
 */
package dev.annoop.runtime.internal.inspect;

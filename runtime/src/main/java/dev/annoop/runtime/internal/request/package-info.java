/** The built-in options, and the values that one run has been given. */
package dev.annoop.runtime.internal.request;

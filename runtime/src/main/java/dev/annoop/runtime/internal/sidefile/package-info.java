/** Loads side files into the types of their fields. */
package dev.annoop.runtime.internal.sidefile;

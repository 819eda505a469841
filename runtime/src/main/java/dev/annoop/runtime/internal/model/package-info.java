/** Settings, limits and exceptions that all the other packages share. */
package dev.annoop.runtime.internal.model;

/** What can go wrong, and how it is told to the user. */
package dev.annoop.runtime.internal.fault;

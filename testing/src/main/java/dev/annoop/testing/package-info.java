/** Runs a job in a unit test, with any test framework. */
package dev.annoop.testing;

/** Example jobs, wired as a user's project would be. */
package dev.annoop.examples;

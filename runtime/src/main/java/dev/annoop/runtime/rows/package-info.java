/** What the code that is generated for a row builds on. */
package dev.annoop.runtime.rows;

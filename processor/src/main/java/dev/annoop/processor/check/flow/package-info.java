/** Follows the types of keys and values from the input to the output. */
package dev.annoop.processor.check.flow;

/** Samples a mapper's keys, to choose the split points of a total order and to find hot keys. */
package dev.annoop.runtime.internal.sample;

/** Map output on its way to the reducers: encoding, combining, sorting and merging. */
package dev.annoop.runtime.internal.shuffle;

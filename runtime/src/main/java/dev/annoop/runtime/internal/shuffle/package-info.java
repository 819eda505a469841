/** The form and the order of keys and values in the shuffle. */
package dev.annoop.runtime.internal.shuffle;

/** Orders map output. */
package dev.annoop.runtime.internal.shuffle;

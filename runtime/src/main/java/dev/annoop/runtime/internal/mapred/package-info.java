/** Adapters that run classes of the older {@code mapred} API on the one runtime path. */
package dev.annoop.runtime.internal.mapred;

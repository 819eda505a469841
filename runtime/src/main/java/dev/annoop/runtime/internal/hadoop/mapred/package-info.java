/** Adapts the classes of Hadoop's older {@code mapred} API to the newer one. */
package dev.annoop.runtime.internal.hadoop.mapred;

package dev.annoop.processor.library;

import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** A compiled base class for the tests' mappers. */
public abstract class Lines<K, V> extends Maps<LongWritable, Text, K, V> {}

package dev.annoop.processor.library;

import java.io.DataInput;
import java.io.DataOutput;
import org.apache.hadoop.io.Writable;

/** A compiled base class for the tests' keys and values, without hashCode or toString. */
public abstract class Blank implements Writable {
  @Override
  public void write(DataOutput out) {}

  @Override
  public void readFields(DataInput in) {}
}

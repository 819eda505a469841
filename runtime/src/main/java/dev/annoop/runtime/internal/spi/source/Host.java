package dev.annoop.runtime.internal.spi.source;

/** A machine that holds a copy of some input. */
public final class Host {
  public static final String NO_RACK = "/default-rack";

  public final String name;
  public final String rack;

  public Host(String name, String rack) {
    this.name = name;
    this.rack = rack;
  }
}

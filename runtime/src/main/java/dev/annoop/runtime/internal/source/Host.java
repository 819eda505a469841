package dev.annoop.runtime.internal.source;

/** A machine that holds a copy of some input. */
final class Host {
  public static final String NO_RACK = "/default-rack";

  public final String name;
  public final String rack;

  public Host(String name, String rack) {
    this.name = name;
    this.rack = rack;
  }
}

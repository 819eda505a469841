package dev.annoop.runtime.internal.spi.source;

import java.io.Serializable;

/** Whether a file can be read in parts, and how a sample can read a little of it. */
public final class Splitting implements Serializable {
  /** As in Hadoop, a file's last chunk may be a tenth over the size. */
  public static final double SLOP = 1.1;

  /** It can only be read from start to end. */
  public static final Splitting NONE = new Splitting(false, 0);

  /** It can be split, but only into large blocks. So a sample passes over rows, and not bytes. */
  public static final Splitting BY_ROWS = new Splitting(true, 0);

  private static final long serialVersionUID = 1L;

  public final boolean canSplit;

  /** The shortest range that is worth reading from the middle, or 0 if none is. */
  public final int leastWindow;

  Splitting(boolean canSplit, int leastWindow) {
    this.canSplit = canSplit;
    this.leastWindow = leastWindow;
  }

  /** A reader can start anywhere, and finds a record within about so many bytes. */
  public static Splitting within(int bytes) {
    return new Splitting(true, bytes);
  }

  public boolean hasWindows() {
    return leastWindow > 0;
  }
}

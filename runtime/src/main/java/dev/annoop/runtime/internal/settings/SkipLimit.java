package dev.annoop.runtime.internal.settings;

import java.io.Serializable;
import java.math.BigDecimal;

/** How many bad files or records a whole job may pass over: a number, or a share of all. */
public final class SkipLimit implements Serializable {
  public static final SkipLimit NONE = count(0);

  private static final long serialVersionUID = 1L;

  private final BigDecimal most;
  private final boolean percent;

  private SkipLimit(BigDecimal most, boolean percent) {
    if (most.signum() < 0 || (percent && most.compareTo(BigDecimal.valueOf(100)) > 0)) {
      throw new IllegalArgumentException(
          "a limit is a whole number from 0, or a share from 0% to 100%");
    }
    this.most = most;
    this.percent = percent;
  }

  public static SkipLimit count(long most) {
    return new SkipLimit(BigDecimal.valueOf(most), false);
  }

  public static SkipLimit percent(double most) {
    return new SkipLimit(BigDecimal.valueOf(most), true);
  }

  public static SkipLimit parse(String text) {
    return text.endsWith("%")
        ? percent(Double.parseDouble(text.substring(0, text.length() - 1)))
        : count(Long.parseLong(text));
  }

  public boolean isOn() {
    return most.signum() > 0;
  }

  /** Whether the limit depends on how many items the job has. */
  public boolean isShare() {
    return percent;
  }

  /** How many may be bad among so many. */
  public long among(long all) {
    return (percent ? most.multiply(BigDecimal.valueOf(all)).movePointLeft(2) : most).longValue();
  }

  @Override
  public String toString() {
    return most.stripTrailingZeros().toPlainString() + (percent ? "%" : "");
  }
}

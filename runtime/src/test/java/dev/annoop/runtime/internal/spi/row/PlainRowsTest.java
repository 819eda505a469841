package dev.annoop.runtime.internal.spi.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.runtime.internal.spi.Refusal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainRowsTest {
  @Row
  record Plain(long a, double b, String c, int d, List<Inner> e) {}

  @Row
  record Inner(boolean flag) {}

  @Row
  static class Bean {
    String open = "";
    private boolean shut;

    boolean isShut() {
      return shut;
    }

    void setShut(boolean shut) {
      this.shut = shut;
    }
  }

  @Row
  record Trims(String text) {
    Trims {
      text = text.trim();
    }
  }

  @Row
  record Hides(String text, String other) {
    @Override
    public String text() {
      return other;
    }
  }

  @Row
  record Copies(int a, int b) {
    Copies(int a, int b) {
      this.a = a;
      this.b = a;
    }
  }

  @Row
  record Holds(Map<String, Trims> inner) {}

  @Row
  static class Clamps {
    private int size;

    int getSize() {
      return size;
    }

    void setSize(int size) {
      this.size = Math.max(0, size);
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Plain.class, Bean.class})
  void aClassThatOnlyHoldsItsFieldsIsPlain(Class<?> row) throws Refusal {
    assertThat(DataType.ofRow(row).isPlain()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(classes = {Trims.class, Hides.class, Copies.class, Holds.class, Clamps.class})
  void oneThatMayChangeAValueIsNot(Class<?> row) throws Refusal {
    assertThat(DataType.ofRow(row).isPlain()).isFalse();
  }
}

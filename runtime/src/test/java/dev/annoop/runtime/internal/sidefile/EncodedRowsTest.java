package dev.annoop.runtime.internal.sidefile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EncodedRowsTest {
  private static final DataType TEXT = DataType.of(String.class).get();

  private static Bytes encoded(String text) {
    OrderedEncoder out = new OrderedEncoder();
    out.set(TEXT, text);
    return out;
  }

  /** Some rows are longer than a page, and the keys are of every length around a word's. */
  @Test
  void eachRowIsFoundByItsKeyAndByItsPlace() {
    Random random = new Random(1);
    Map<String, String> model = new LinkedHashMap<>();
    EncodedRows rows = new EncodedRows();
    for (int i = 0; i < 50_000; i++) {
      String key = "k".repeat(random.nextInt(20)) + random.nextInt(4000);
      String row = i + "x".repeat(i % 10_000 == 0 ? 300_000 : random.nextInt(30));
      assertThat(rows.add(encoded(key), encoded(row)))
          .isEqualTo(model.putIfAbsent(key, row) == null);
    }
    assertThat(rows.size()).isEqualTo(model.size());
    OrderedDecoder decoder = new OrderedDecoder();
    int place = 0;
    for (Map.Entry<String, String> entry : model.entrySet()) {
      long address = rows.find(encoded(entry.getKey()));
      assertThat(rows.decode(address, TEXT, decoder)).isEqualTo(entry.getValue());
      assertThat(rows.address(place++)).isEqualTo(address);
      assertThat(rows.find(encoded(entry.getKey() + "?"))).isZero();
    }
  }
}

package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

/** Passing over rows in blocks finds the same damage, in the same row, as cutting each one. */
class CsvEndingPropertyTest {
  private static final List<String> PARTS =
      List.of(
          ",", "\n", "\r\n", "\r", "plain text", ",\"a\n,\"\"b\",", "\n\"\"\n", "\"", "\\", " ");

  @ParameterizedTest
  @NullSource
  @EnumSource(names = {"RFC4180", "SPARK", "UNQUOTED"})
  void forAnyText(Dialect dialect) throws IOException {
    RowSpec unstated = new RowSpec(RowFormat.CSV, Object[].class);
    RowSpec spec = dialect == null ? unstated : unstated.withDialect(dialect);
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder("x");
      random.ints(random.nextInt(30), 0, PARTS.size()).forEach(i -> text.append(PARTS.get(i)));
      byte[] file = text.toString().getBytes(UTF_8);
      int block = 1 + random.nextInt(file.length);

      CsvEnding ending = new CsvEnding(spec, ',', null);
      CsvEnding.Result result =
          ending.follow(file, 0, block, new ByteArrayInputStream(file, block, file.length));

      int damage = firstDamage(file, spec);
      assertThat(ending.rowStart).as("%s in blocks of %d", text, block).isEqualTo(damage);
      assertThat(result)
          .isEqualTo(damage < file.length ? CsvEnding.Result.OPEN : CsvEnding.Result.CLEAN);
    }
  }

  private static int firstDamage(byte[] file, RowSpec spec) {
    CsvTokenizer tokenizer = new CsvTokenizer(spec);
    tokenizer.separator = ',';
    int row = 0;
    while (row < file.length) {
      int next = tokenizer.tokenize(file, row, file.length, true);
      if (next == CsvTokenizer.INCOMPLETE || tokenizer.swallowsLines()) {
        break;
      }
      row = next;
    }
    return row;
  }
}

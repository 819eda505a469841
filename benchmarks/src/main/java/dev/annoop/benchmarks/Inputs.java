package dev.annoop.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.annoop.harness.Command;
import dev.annoop.harness.DuckDb;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Seeded inputs, each made once under {@code target/data}. */
final class Inputs {
  private static final long SPAN = 10_000_000_000L;
  private static final int[] STATUSES = {200, 200, 200, 200, 301, 404, 500};

  interface Maker {
    void write(Path folder, Random random) throws IOException;
  }

  private Inputs() {}

  /** Access logs of 5 to 45 lines, about 2 KB, 200 to a folder. */
  static Path logs(int files) throws IOException {
    return made(
        "logs-" + files,
        (folder, random) -> {
          for (int n = 0; n < files; n++) {
            StringBuilder log = new StringBuilder();
            for (int lines = 5 + random.nextInt(41); lines > 0; lines--) {
              log.append(STATUSES[random.nextInt(STATUSES.length)])
                  .append(" GET /item/")
                  .append(random.nextInt(1_000_000))
                  .append(' ')
                  .append(random.nextInt(100_000))
                  .append(" session=")
                  .append(hex(random, 24))
                  .append('\n');
            }
            Path day = Files.createDirectories(folder.resolve("day-%04d".formatted(n / 200)));
            Files.writeString(day.resolve("host-%03d.log".formatted(n % 200)), log);
          }
        });
  }

  /** The same logs, joined into one file. */
  static Path joinedLogs(int files) throws IOException {
    List<Path> logs = files(logs(files));
    return made(
        "joined-logs-" + files,
        (folder, random) -> {
          try (OutputStream out = Files.newOutputStream(folder.resolve("all.log"))) {
            for (Path log : logs) {
              Files.copy(log, out);
            }
          }
        });
  }

  /** The same logs in one archive, made by {@code tar} or {@code zip}. */
  static Path packedLogs(int files, String name) throws IOException {
    Path logs = logs(files);
    return made(
        "logs-" + files + "-" + name,
        (folder, random) -> {
          List<String> tool =
              name.endsWith(".zip") ? List.of("zip", "-qr") : List.of("tar", "-czf");
          try {
            new Command(logs, Map.of(), tool, folder.resolve(name), ".").await().succeeded();
          } catch (InterruptedException e) {
            throw new IOException(e);
          }
        });
  }

  /** Lines of 100 bytes (a key of 10 digits, a tab and a payload) in 8 files. */
  static Path lines(int count, String shape) throws IOException {
    return made(
        "lines-" + count + "-" + shape,
        (folder, random) -> {
          LongStream drawn = LongStream.generate(() -> key(shape, random)).limit(count);
          long[] keys = (shape.equals("sorted") ? drawn.sorted() : drawn).toArray();
          int perFile = (count + 7) / 8;
          for (int file = 0; file < 8; file++) {
            try (Writer out = Files.newBufferedWriter(folder.resolve("in-" + file + ".txt"))) {
              for (int i = file * perFile; i < Math.min(count, (file + 1) * perFile); i++) {
                out.append(Long.toString(SPAN + keys[i]), 1, 11)
                    .append('\t')
                    .append(hex(random, 44))
                    .append('\n');
              }
            }
          }
        });
  }

  /** Rows of user, time, page and millis in 8 CSV files, with 20 rows for each user. */
  static Path events(int count) throws IOException {
    return made(
        "events-" + count,
        (folder, random) -> {
          for (int file = 0; file < 8; file++) {
            try (Writer out = Files.newBufferedWriter(folder.resolve("in-" + file + ".csv"))) {
              out.append("user,time,page,millis\n");
              for (int i = 0; i < count / 8; i++) {
                out.append(
                    "user-"
                        + Integer.toString(10_000_000 + random.nextInt(count / 20 + 1)).substring(1)
                        + ","
                        + (1_700_000_000 + random.nextInt(30 * 86400))
                        + ",/item/"
                        + random.nextInt(100_000)
                        + ","
                        + random.nextInt(5000)
                        + "\n");
              }
            }
          }
        });
  }

  /**
   * Lines of 12 words in 8 files, drawn from 200,000 words with a chance of one over their rank.
   */
  static Path words(int lines) throws IOException {
    return made(
        "words-" + lines,
        (folder, random) -> {
          String[] words = new String[200_000];
          double[] weights = new double[words.length];
          for (int rank = 0; rank < words.length; rank++) {
            words[rank] =
                random
                    .ints(3 + random.nextInt(8), 'a', 'z' + 1)
                    .mapToObj(Character::toString)
                    .collect(joining());
            weights[rank] = (rank == 0 ? 0 : weights[rank - 1]) + 1.0 / (rank + 1);
          }
          for (int file = 0; file < 8; file++) {
            try (Writer out = Files.newBufferedWriter(folder.resolve("in-" + file + ".txt"))) {
              for (long i = 1; i <= lines / 8 * 12L; i++) {
                int found =
                    Arrays.binarySearch(weights, random.nextDouble(weights[words.length - 1]));
                out.append(words[found < 0 ? -found - 1 : found]).append(i % 12 == 0 ? '\n' : ' ');
              }
            }
          }
        });
  }

  /** Files of 50 requests each, which DuckDB writes. */
  static Path parquetFiles(int files) throws IOException {
    return made(
        "parquet-" + files,
        (folder, random) -> {
          inDuckDb(
              IntStream.range(0, files)
                  .mapToObj(
                      n ->
                          "COPY (SELECT (200 + hash(range) %% 4 * 100)::text AS status, md5(range::text) AS session, range AS time FROM range(%d, %d)) TO '%s/%d.parquet'"
                              .formatted(50 * n, 50 * n + 50, folder, n))
                  .collect(joining(";")));
        });
  }

  /** A folder of Parquet files as one file with this suffix. */
  static Path converted(Path parquet, String suffix) throws IOException {
    return derived(parquet, suffix, suffix, "FROM t");
  }

  /** What a query gives, as one file with this suffix. It knows a folder of Parquet files as t. */
  static Path derived(Path parquet, String name, String suffix, String query) throws IOException {
    return made(
        parquet.getFileName() + "-" + name,
        (folder, random) ->
            inDuckDb(
                "COPY (WITH t AS (FROM '%s/*.parquet') %s) TO '%s/all.%s'"
                    .formatted(parquet, query, folder, suffix)));
  }

  static List<String> inDuckDb(String sql) throws IOException {
    try (DuckDb duck = new DuckDb()) {
      return duck.run(sql);
    } catch (java.sql.SQLException e) {
      throw new IOException(e);
    }
  }

  private static long key(String shape, Random random) {
    return switch (shape) {
      // A Pareto rank with exponent 0.1, scattered over the key space.
      case "zipf" ->
          new BigDecimal(Math.pow(1 - random.nextDouble(), -10))
              .toBigInteger()
              .multiply(BigInteger.valueOf(2_654_435_761L))
              .mod(BigInteger.valueOf(SPAN))
              .longValue();
      case "hot" -> random.nextDouble() < 0.6 ? SPAN / 3 : random.nextLong(SPAN);
      default -> random.nextLong(SPAN);
    };
  }

  private static String hex(Random random, int bytes) {
    byte[] drawn = new byte[bytes];
    random.nextBytes(drawn);
    return HexFormat.of().formatHex(drawn);
  }

  /** The users that {@link #events} has, but for its last. */
  static Path users(int count) throws IOException {
    return made(
        "users-" + count,
        (folder, random) -> {
          try (Writer out = Files.newBufferedWriter(folder.resolve("in.csv"))) {
            out.append("user,country\n");
            for (int i = 0; i < count; i++) {
              out.append("user-%07d,country-%d\n".formatted(i, random.nextInt(200)));
            }
          }
        });
  }

  static long bytes(Path folder) throws IOException {
    return files(folder).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static Path made(String name, Maker maker) throws IOException {
    Path folder = LocalRuns.TARGET.resolve("data").resolve(name);
    if (!Files.exists(folder)) {
      Path unfinished = Files.createDirectories(folder.resolveSibling(name + ".unfinished"));
      maker.write(unfinished, new Random(1));
      Files.move(unfinished, folder);
    }
    return folder;
  }
}

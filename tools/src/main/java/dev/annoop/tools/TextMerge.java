package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.source.Codec;
import dev.annoop.runtime.internal.source.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A file of lines, to be merged with those of the same header. */
final class TextMerge implements FileFormat.Mergeable {
  /** A header must end within this, and a file is judged to be text by it. */
  private static final int LOOKED_AT = 256 * 1024;

  private static final String BOM = "\u00EF\u00BB\u00BF";
  private static final Pattern FIRST_LINE = Pattern.compile("[^\\r\\n]*+(\\r\\n|[\\r\\n])?");

  private final InputStream rest;
  private final byte[] start;
  private final String header;
  private final @Nullable Codec codec;
  private final int firstWord;

  private TextMerge(
      InputStream rest, byte[] start, String header, @Nullable Codec codec, int firstWord) {
    this.rest = rest;
    this.start = start;
    this.header = header;
    this.codec = codec;
    this.firstWord = firstWord;
  }

  /** Null unless the file is lines of text, in a charset that has ASCII's line ends. */
  static @Nullable TextMerge of(
      StoredFile file, String suffix, @Nullable Codec codec, int firstWord, boolean hasHeader)
      throws IOException {
    InputStream in = codec == null || file.length == 0 ? file.in : codec.open(file.in);
    byte[] start = new byte[(int) (codec == null ? Math.min(LOOKED_AT, file.length) : LOOKED_AT)];
    start = Arrays.copyOf(start, Streams.fill(in, start, 0));
    String text = new String(start, ISO_8859_1);
    String mark = text.startsWith(BOM) ? BOM : "";
    Matcher line = FIRST_LINE.matcher(text).region(mark.length(), text.length());
    String first = line.lookingAt() ? line.group() : "";
    boolean whole = line.group(1) != null || start.length < LOOKED_AT;
    boolean withHeader = hasHeader && Batches.mayHaveHeader(suffix);
    boolean jsonLines =
        first.isEmpty() || (first.trim().startsWith("{") && (!whole || first.trim().endsWith("}")));
    if (text.indexOf('\0') >= 0
        || (FileFormat.textBy(suffix) == RowFormat.JSON && !jsonLines)
        || (withHeader && (!whole || first.chars().filter(c -> c == '"').count() % 2 == 1))) {
      if (in != file.in) {
        in.close();
      }
      return null;
    }
    return new TextMerge(in, start, mark + (withHeader ? first : ""), codec, firstWord);
  }

  @Override
  public String kind() {
    return Codec.formOf(firstWord) + " " + header;
  }

  @Override
  public long header() {
    return header.length();
  }

  @Override
  public long size() throws IOException {
    return copyTo(new IOUtils.NullOutputStream());
  }

  /** Ends the last line, or the next file's first would be joined to it. */
  private long copyTo(OutputStream out) throws IOException {
    long size = 0;
    byte last = '\n';
    try (InputStream in = rest) {
      for (int from = header.length(), to = start.length;
          to > 0;
          from = 0, to = start.length < LOOKED_AT ? -1 : in.read(start)) {
        out.write(start, from, to - from);
        size += to - from;
        last = to > from ? start[to - 1] : last;
      }
    }
    if (last != '\n' && last != '\r') {
      out.write('\n');
      size++;
    }
    return size;
  }

  @Override
  public FileFormat.Merger startMerge(OutputStream stored) throws IOException {
    OutputStream out = codec == null ? stored : codec.compress(stored, firstWord);
    out.write(header.getBytes(ISO_8859_1));
    return new FileFormat.Merger() {
      @Override
      public long add(FileFormat.Mergeable file) throws IOException {
        return ((TextMerge) file).copyTo(out);
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }
}

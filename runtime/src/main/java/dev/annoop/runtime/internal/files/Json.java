package dev.annoop.runtime.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes JSON as all of Annoop's own files spell it. */
public final class Json {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .rootValueSeparator("")
          .characterEscapes(new ByNumber())
          .build();

  /** Spells a tab or a line end by its number, like any other control character. */
  private static final class ByNumber extends CharacterEscapes {
    private static final long serialVersionUID = 1L;

    private final int[] codes = standardAsciiEscapesForJSON();

    ByNumber() {
      Arrays.fill(codes, 0, ' ', ESCAPE_STANDARD);
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }

  private Json() {}

  /** Closing it closes the stream. */
  public static JsonGenerator to(OutputStream out) throws IOException {
    // Through a writer, characters outside the basic plane are not escaped.
    return FACTORY.createGenerator(new OutputStreamWriter(out, UTF_8));
  }

  public static JsonParser from(InputStream in) throws IOException {
    return FACTORY.createParser(in);
  }

  /** Ends an object that is a line of its own. */
  public static void endLine(JsonGenerator json) throws IOException {
    json.writeEndObject();
    json.writeRaw('\n');
  }
}

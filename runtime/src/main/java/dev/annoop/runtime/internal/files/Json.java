package dev.annoop.runtime.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;

/** Writes JSON as all of Annoop's own files spell it. */
public final class Json {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .rootValueSeparator("")
          .build();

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

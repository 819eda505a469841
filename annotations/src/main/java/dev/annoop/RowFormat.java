package dev.annoop;

/** A file format for {@link Row}s. */
public enum RowFormat {
  /** Cells between commas, quoted as in RFC 4180. */
  CSV,
  /** The same between tabs. */
  TSV,
  /** One JSON object a line. */
  JSON,
  /** Avro's container files. Needs {@code annoop-avro}. */
  AVRO,
  /** Needs {@code annoop-parquet}. */
  PARQUET,
  /** Needs {@code annoop-orc}. */
  ORC
}

package dev.annoop.harness;

import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** An oracle and a peer, in memory, that fetches no extension. */
public final class DuckDb implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  public DuckDb() throws SQLException {
    run("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
  }

  /** Runs each argument as a statement. */
  public static void main(String[] statements) throws SQLException {
    try (DuckDb duck = new DuckDb()) {
      for (String statement : statements) {
        duck.run(statement);
      }
    }
  }

  /** Returns the rows, with tabs between their values. */
  public List<String> run(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner("\t");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /** Returns the rows in the form of {@link Answers#plain}. */
  Object values(String sql) throws Exception {
    List<Object> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getObject(column));
        }
        rows.add(Answers.plain(row, DuckDb::unwrap));
      }
    }
    return rows;
  }

  private static Object unwrap(Object value) throws Exception {
    if (value instanceof Array array) {
      return array.getArray();
    }
    if (value instanceof Blob blob) {
      return blob.getBinaryStream().readAllBytes();
    }
    return value instanceof Struct struct ? struct.getAttributes() : value;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}

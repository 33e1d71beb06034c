package org.laggard.server.ledger;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Codec;

/** One connection and its prepared statements, for one thread at a time. */
final class Sql implements AutoCloseable {
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  @FunctionalInterface
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  @FunctionalInterface
  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Runs any number of statements that take no values. */
  void script(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException e) {
      throw new LedgerException(e);
    }
  }

  /** Returns how many rows changed. */
  int update(String sql, @Nullable Object... values) {
    try {
      return bind(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw failure(sql, e);
    }
  }

  void forEach(String sql, Visitor visitor, @Nullable Object... values) {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    } catch (SQLException e) {
      throw failure(sql, e);
    }
  }

  <T> List<T> list(String sql, Row<T> reader, @Nullable Object... values) {
    List<T> all = new ArrayList<>();
    forEach(sql, row -> all.add(reader.read(row)), values);
    return all;
  }

  <T> Optional<T> first(String sql, Row<T> reader, @Nullable Object... values) {
    return list(sql, reader, values).stream().findFirst();
  }

  List<Long> numbers(String sql, @Nullable Object... values) {
    return list(sql, row -> row.getLong(1), values);
  }

  long number(String sql, @Nullable Object... values) {
    return numbers(sql, values).get(0);
  }

  List<String> texts(String sql, @Nullable Object... values) {
    return list(sql, row -> row.getString(1), values);
  }

  static <T extends SpecificRecord> T decode(byte[] blob, Class<T> type) {
    try {
      return Codec.decode(blob, type);
    } catch (Codec.UndecodableException e) {
      throw new IllegalStateException("A stored record cannot be read: " + e.getMessage(), e);
    }
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  /** The driver closes a statement that failed, so it must be prepared anew. */
  private LedgerException failure(String sql, SQLException cause) {
    prepared.remove(sql);
    return new LedgerException(cause);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new LedgerException(e);
    }
  }
}

package org.laggard.server.ledger;

import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.mapper.ColumnMapper;
import org.jdbi.v3.core.mapper.ColumnMapperFactory;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.codec.Codec;
import org.sqlite.SQLiteConfig;

/**
 * Connections to SQLite, each for one thread at a time. Statements take an {@link Instant} as
 * milliseconds since 1970, and take and give Avro records as blobs.
 */
final class Connections {
  private Connections() {}

  static Handle open(Path file, boolean readOnly) {
    // The driver unpacks its native library there, and sites mount /tmp noexec.
    if (!mayExecuteIn(Path.of(System.getProperty("java.io.tmpdir")))) {
      System.getProperties()
          .putIfAbsent("org.sqlite.tmpdir", file.toAbsolutePath().resolveSibling(".").toString());
    }
    var config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.enforceForeignKeys(true);
    config.setBusyTimeout(10_000);
    config.setGetGeneratedKeys(false);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setCacheSize(readOnly ? -8 * 1024 : -64 * 1024); // Negative means KiB.
    // A counter that Prometheus has seen must not fall after a power cut.
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    return Jdbi.create(
            () -> config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri()))
        .setTemplateEngine(TemplateEngine.NOP)
        .setStatementBuilderFactory(connection -> new KeptStatements())
        .registerArgument(
            (ArgumentFactory.Preparable) (type, unused) -> Optional.of(Connections::argument))
        .registerColumnMapper((ColumnMapperFactory) (type, unused) -> recordMapper(type))
        .open();
  }

  private static boolean mayExecuteIn(Path folder) {
    try {
      Path trial = Files.createTempFile(folder, "laggard", null);
      boolean executable = trial.toFile().setExecutable(true) && Files.isExecutable(trial);
      Files.delete(trial);
      return executable;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Jdbi's own transactions go through the driver's auto-commit switch, which loses track when
   * SQLite rolls back by itself, as on a full disk.
   */
  static <T> T inTransaction(Handle sql, String begin, Function<Handle, T> work) {
    try {
      sql.execute(begin);
      T result = work.apply(sql);
      sql.execute("COMMIT");
      return result;
    } catch (RuntimeException | Error e) {
      // The driver has closed any statement that failed, so it must be prepared anew.
      sql.getStatementBuilder().close(sql.getConnection());
      try {
        sql.createBatch().add("ROLLBACK").execute();
      } catch (JdbiException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  private static Argument argument(@Nullable Object value) {
    if (value instanceof Instant time) {
      return new Bound(time.toEpochMilli());
    }
    return new Bound(value instanceof SpecificRecord record ? Codec.encode(record) : value);
  }

  /** Not a lambda: where an argument has no {@code toString}, Jdbi prints the whole Avro record. */
  private record Bound(@Nullable Object value) implements Argument {
    @Override
    public void apply(int position, PreparedStatement statement, StatementContext context)
        throws SQLException {
      statement.setObject(position, value);
    }
  }

  private static Optional<ColumnMapper<?>> recordMapper(Type type) {
    return type instanceof Class<?> wanted && SpecificRecord.class.isAssignableFrom(wanted)
        ? Optional.of((row, column, context) -> decode(row.getBytes(column), wanted))
        : Optional.empty();
  }

  private static SpecificRecord decode(byte[] blob, Class<?> type) {
    try {
      return Codec.decode(blob, type.asSubclass(SpecificRecord.class));
    } catch (Codec.UndecodableException e) {
      throw new IllegalStateException("A stored record cannot be read: " + e.getMessage(), e);
    }
  }

  /** Jdbi would prepare a statement at every use, which takes SQLite longer than running it. */
  private static final class KeptStatements extends DefaultStatementBuilder {
    private final Map<String, PreparedStatement> kept = new HashMap<>();

    @Override
    public PreparedStatement create(Connection connection, String sql, StatementContext context)
        throws SQLException {
      if (!kept.containsKey(sql)) {
        kept.put(sql, super.create(connection, sql, context));
      }
      return kept.get(sql);
    }

    @Override
    public void close(Connection connection, String sql, Statement statement) throws SQLException {
      if (!(statement instanceof PreparedStatement)) {
        statement.close();
      }
    }

    @Override
    public void close(Connection connection) {
      for (PreparedStatement statement : kept.values()) {
        try {
          statement.close();
        } catch (SQLException itsLastFailure) {
          // SQLite frees it all the same.
        }
      }
      kept.clear();
    }
  }
}

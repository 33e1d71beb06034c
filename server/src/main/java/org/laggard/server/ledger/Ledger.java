package org.laggard.server.ledger;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Function;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;
import org.sqlite.SQLiteConfig;

/**
 * The SQLite database that holds all the server knows. There is one writer at a time; readers never
 * wait for it, and each sees one moment.
 */
public final class Ledger implements AutoCloseable {
  public static final String FILE_NAME = "ledger.db";

  private final Path file;
  private final Clock clock;
  private final FileChannel lock;
  private final Sql writer;
  private final Deque<Sql> idleReaders = new ConcurrentLinkedDeque<>();

  private Ledger(Path file, Clock clock, FileChannel lock, Sql writer) {
    this.file = file;
    this.clock = clock;
    this.lock = lock;
    this.writer = writer;
  }

  public static Ledger open(Path folder, Clock clock) {
    Path file = folder.resolve(FILE_NAME);
    FileChannel lock = lock(folder);
    try {
      return new Ledger(file, clock, lock, openWriter(file));
    } catch (LedgerException e) {
      release(lock);
      throw UserError.failed("Cannot open " + file + ": " + e.getMessage() + ".");
    } catch (UserError e) {
      release(lock);
      throw e;
    }
  }

  /** All that the work adds is committed together, or not at all. */
  public void write(Consumer<Batch> work) {
    transact(
        sql -> {
          var batch = new Batch(sql, clock.instant());
          work.accept(batch);
          batch.finish();
          return batch;
        });
  }

  public long sizeBytes() {
    return read(sql -> sql.number("PRAGMA page_count") * sql.number("PRAGMA page_size"));
  }

  Clock clock() {
    return clock;
  }

  synchronized <T> T transact(Function<Sql, T> work) {
    writer.script("BEGIN IMMEDIATE");
    try {
      T result = work.apply(writer);
      writer.script("COMMIT");
      return result;
    } catch (RuntimeException e) {
      try {
        writer.script("ROLLBACK");
      } catch (LedgerException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  <T> T read(Function<Sql, T> work) {
    Sql idle = idleReaders.poll();
    Sql sql = idle != null ? idle : connect(file, true);
    sql.script("BEGIN");
    try {
      return work.apply(sql);
    } finally {
      sql.script("COMMIT");
      idleReaders.push(sql);
    }
  }

  static Sql connect(Path file, boolean readOnly) {
    var config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.enforceForeignKeys(true);
    config.setBusyTimeout(10_000);
    config.setGetGeneratedKeys(false);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setCacheSize(readOnly ? -8 * 1024 : -64 * 1024); // Negative means KiB.
    try {
      return new Sql(config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri()));
    } catch (SQLException e) {
      throw new LedgerException(e);
    }
  }

  private static Sql openWriter(Path file) {
    Sql sql = connect(file, false);
    try {
      Migrations.apply(sql, file, Migrations.STEPS);
      // FULL, because a counter that Prometheus has seen must not fall after a power cut.
      sql.script(
          """
          PRAGMA journal_mode = WAL;
          PRAGMA synchronous = FULL;
          PRAGMA wal_autocheckpoint = 16384;
          PRAGMA journal_size_limit = 134217728;
          """);
      return sql;
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  private static FileChannel lock(Path folder) {
    try {
      Files.createDirectories(folder);
      FileChannel channel = FileChannel.open(folder.resolve("ledger.lock"), CREATE, WRITE);
      if (!acquire(channel)) {
        channel.close();
        throw UserError.failed("Another laggard server is using " + folder + ".");
      }
      return channel;
    } catch (IOException e) {
      throw UserError.failed("Cannot keep data in " + folder + ": " + UserFiles.cause(e) + ".");
    }
  }

  private static boolean acquire(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static void release(FileChannel lock) {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    idleReaders.forEach(Sql::close);
    idleReaders.clear();
    writer.close();
    release(lock);
  }
}

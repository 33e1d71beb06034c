package org.laggard.server.ledger;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/**
 * The SQLite database that holds all the server knows. There is one writer at a time; readers never
 * wait for it, and each sees one moment.
 */
public final class Ledger implements AutoCloseable {
  public static final String FILE_NAME = "ledger.db";

  private static final List<String> LOG_SETTINGS =
      List.of("journal_mode = WAL", "wal_autocheckpoint = 16384", "journal_size_limit = 134217728");

  private final Path file;
  private final Clock clock;
  private final LateRecords lateRecords;
  private final FileChannel lock;
  private final Handle writer;
  private final Deque<Handle> idleReaders = new ConcurrentLinkedDeque<>();

  public Ledger(Path folder, Clock clock, LateRecords lateRecords) {
    this.file = folder.resolve(FILE_NAME);
    this.clock = clock;
    this.lateRecords = lateRecords;
    this.lock = lock(folder);
    try {
      this.writer = openWriter(file);
    } catch (RuntimeException e) {
      release(lock);
      throw e instanceof JdbiException failure
          ? UserError.failed(
              "Cannot open " + file + ": " + new LedgerException(failure).getMessage() + ".")
          : e;
    }
  }

  /** All that the work adds is committed together, or not at all. */
  public void write(Consumer<Batch> work) {
    transact(
        sql -> {
          var batch = new Batch(sql, clock.instant(), lateRecords);
          work.accept(batch);
          batch.finish();
          return batch;
        });
  }

  public long sizeBytes() {
    return read(
        sql ->
            sql.select("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
                .mapTo(long.class)
                .one());
  }

  Clock clock() {
    return clock;
  }

  synchronized <T> T transact(Function<Handle, T> work) {
    try {
      return Connections.inTransaction(writer, "BEGIN IMMEDIATE", work);
    } catch (JdbiException e) {
      throw new LedgerException(e);
    }
  }

  <T> T read(Function<Handle, T> work) {
    Handle reader = idleReaders.poll();
    try {
      reader = reader != null ? reader : Connections.open(file, true);
      return Connections.inTransaction(reader, "BEGIN", work);
    } catch (JdbiException e) {
      throw new LedgerException(e);
    } finally {
      Optional.ofNullable(reader).ifPresent(idleReaders::push);
    }
  }

  private static Handle openWriter(Path file) {
    Handle sql = Connections.open(file, false);
    try {
      Migrations.apply(sql, file, Migrations.STEPS);
      for (String setting : LOG_SETTINGS) {
        sql.select("PRAGMA " + setting).mapTo(String.class).one();
      }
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
    idleReaders.forEach(Handle::close);
    idleReaders.clear();
    writer.close();
    release(lock);
  }
}

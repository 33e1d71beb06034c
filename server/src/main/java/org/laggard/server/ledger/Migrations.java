package org.laggard.server.ledger;

import java.nio.file.Path;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.laggard.schemas.Resources;
import org.laggard.schemas.UserError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a database up to this release. SQLite's {@code user_version} counts the steps done. */
final class Migrations {
  /** Add to the end, and never edit a step that has been released. */
  static final List<String> STEPS =
      List.of(Resources.text("server/ledger/1.sql"), Resources.text("server/ledger/2.sql"));

  /** "LAGG", in the file's header. */
  private static final int APPLICATION_ID = 0x4C414747;

  private static final int STEP_THAT_HIDES_SETTINGS = 2;
  private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);

  private Migrations() {}

  static void apply(Handle sql, Path file, List<String> steps) {
    int version = number(sql, "PRAGMA user_version");
    if (number(sql, "PRAGMA application_id") != APPLICATION_ID
        && number(sql, "SELECT count(*) FROM sqlite_schema") > 0) {
      throw UserError.failed(file + " is a database of some other program.");
    }
    if (version > steps.size()) {
      throw UserError.failed(
          "%s was written by a newer laggard (format %d, and this one reads up to %d); upgrade, or restore a backup."
              .formatted(file, version, steps.size()));
    }
    for (int step = version; step < steps.size(); step++) {
      sql.execute("BEGIN IMMEDIATE");
      sql.createScript(steps.get(step)).execute();
      if (step + 1 == STEP_THAT_HIDES_SETTINGS) {
        HiddenSettings.hideInAllReports(sql);
      }
      sql.execute("PRAGMA application_id = " + APPLICATION_ID);
      sql.execute("PRAGMA user_version = " + (step + 1));
      sql.execute("COMMIT");
    }
    if (number(sql, "SELECT needs_rewrite FROM cluster") == 1) {
      rewrite(sql, file);
    }
  }

  /** Replaced bytes linger in free pages and in the log. The ledger works even if this fails. */
  private static void rewrite(Handle sql, Path file) {
    String folder = file.toAbsolutePath().resolveSibling("").toString();
    try {
      // The copy is as large as the ledger, so it goes beside it, and not into memory or /tmp.
      setTempStore(sql, "FILE", folder);
      sql.execute("VACUUM");
      if (number(sql, "PRAGMA wal_checkpoint(TRUNCATE)") == 0) {
        sql.execute("UPDATE cluster SET needs_rewrite = 0");
      } else {
        LOG.warn("Another program is reading {}, so its old pages go at the next start.", file);
      }
    } catch (JdbiException e) {
      LOG.warn(
          "The old pages of {} go at the next start: {}.",
          file,
          new LedgerException(e).getMessage());
    } finally {
      setTempStore(sql, "MEMORY", "");
    }
  }

  private static void setTempStore(Handle sql, String store, String folder) {
    sql.createBatch()
        .add("PRAGMA temp_store = " + store)
        .add("PRAGMA temp_store_directory = '" + folder.replace("'", "''") + "'")
        .execute();
  }

  private static int number(Handle sql, String query) {
    return sql.select(query).mapTo(int.class).one();
  }
}

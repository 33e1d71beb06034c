package org.laggard.server.ledger;

import java.nio.file.Path;
import java.util.List;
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

  static void apply(Sql sql, Path file, List<String> steps) {
    int version = (int) sql.number("PRAGMA user_version");
    if (sql.number("PRAGMA application_id") != APPLICATION_ID
        && sql.number("SELECT count(*) FROM sqlite_schema") > 0) {
      throw UserError.failed(file + " is a database of some other program.");
    }
    if (version > steps.size()) {
      throw UserError.failed(
          "%s was written by a newer laggard (format %d, and this one reads up to %d); upgrade, or restore a backup."
              .formatted(file, version, steps.size()));
    }
    for (int step = version; step < steps.size(); step++) {
      sql.script("BEGIN IMMEDIATE");
      sql.script(steps.get(step));
      if (step + 1 == STEP_THAT_HIDES_SETTINGS) {
        HiddenSettings.hideInAllReports(sql);
      }
      sql.script("PRAGMA application_id = " + APPLICATION_ID);
      sql.script("PRAGMA user_version = " + (step + 1));
      sql.script("COMMIT");
    }
    if (sql.number("SELECT needs_rewrite FROM cluster") == 1) {
      rewrite(sql, file);
    }
  }

  /** Replaced bytes linger in free pages and in the log. The ledger works even if this fails. */
  private static void rewrite(Sql sql, Path file) {
    String folder = file.toAbsolutePath().resolveSibling("").toString().replace("'", "''");
    try {
      // The copy is as large as the ledger, so it goes beside it, and not into memory or /tmp.
      sql.script("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '" + folder + "'");
      sql.script("VACUUM");
      if (sql.number("PRAGMA wal_checkpoint(TRUNCATE)") == 0) {
        sql.script("UPDATE cluster SET needs_rewrite = 0");
      } else {
        LOG.warn("Another program is reading {}, so its old pages go at the next start.", file);
      }
    } catch (LedgerException e) {
      LOG.warn("The old pages of {} go at the next start: {}.", file, e.getMessage());
    } finally {
      sql.script("PRAGMA temp_store_directory = ''; PRAGMA temp_store = MEMORY");
    }
  }
}

package org.laggard.alerts.ledger;

import java.nio.file.Path;
import java.util.List;
import org.laggard.alerts.files.Resources;
import org.laggard.schemas.UserError;

/** Brings a database up to this release. SQLite's {@code user_version} counts the steps done. */
final class Migrations {
  /** Add to the end, and never edit a step that has been released. */
  static final List<String> STEPS =
      List.of(Resources.text("ledger/1.sql"), Resources.text("ledger/2.sql"));

  /** "LAGG", in the file's header. */
  private static final int APPLICATION_ID = 0x4C414747;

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
      sql.script("PRAGMA application_id = " + APPLICATION_ID);
      sql.script("PRAGMA user_version = " + (step + 1));
      sql.script("COMMIT");
    }
  }
}

package org.laggard.bench.server;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.laggard.cli.server.ServerOptions;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;
import org.laggard.server.ledger.Batch;
import org.laggard.server.ledger.Ledger;

/**
 * Fills a ledger with 80 days of runs. The last four days go through the server's own writer, and
 * their rows are then copied back in time, which is several times quicker.
 */
final class PastRuns {
  private static final int BLOCKS = 20;
  private static final Duration BLOCK = Duration.ofDays(4);

  /** A page reads the ranks of one run at most, so the others' would only fill the disk. */
  private static final int WITH_RANKS_ONE_IN = 200;

  /** How the rows of each table move one block back. */
  private static final Map<String, String> SHIFTS =
      Map.of(
          "runs",
          "id = id - :runs, run_id = hex(randomblob(16)),"
              + " started_at = started_at - :millis, updated_at = updated_at - :millis",
          "reports",
          "run = run - :runs",
          "aliases",
          "run = run - :runs, started_at = started_at - :millis,"
              + " alias = iif(alias GLOB '[0-9]*', '1' || alias, alias)",
          "run_hosts",
          "run = run - :runs",
          "findings",
          "id = id - :runs, run = run - :runs",
          "finding_hosts",
          "finding = finding - :runs",
          "daily",
          "day = day - :days",
          "daily_by",
          "day = day - :days");

  private PastRuns() {}

  static void store(Path folder, int runs) throws SQLException {
    int perBlock = runs / BLOCKS;
    Instant first = Instant.now().minus(BLOCK);
    try (Ledger ledger = new Ledger(folder, Clock.systemUTC(), ServerOptions.LATE_RECORDS)) {
      ledger.write(
          batch -> {
            for (int run = 0; run < perBlock; run++) {
              add(batch, run, first.plus(BLOCK.dividedBy(perBlock).multipliedBy(run)));
            }
          });
    }
    try (Connection ledger =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(Ledger.FILE_NAME));
        Statement sql = ledger.createStatement()) {
      sql.executeUpdate(
          """
          PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
          PRAGMA cache_size = -1000000; PRAGMA temp_store = MEMORY;
          DELETE FROM slurm_questions;
          """);
      for (Map.Entry<String, String> shift : SHIFTS.entrySet()) {
        copyBack(sql, shift.getKey(), shift.getValue(), perBlock);
      }
    }
  }

  private static void copyBack(Statement sql, String table, String shift, int perBlock)
      throws SQLException {
    String assignments =
        shift
            .replace(":runs", Integer.toString(perBlock))
            .replace(":millis", Long.toString(BLOCK.toMillis()))
            .replace(":days", Long.toString(BLOCK.toDays()));
    sql.executeUpdate("CREATE TEMP TABLE block AS SELECT * FROM " + table);
    for (int block = 1; block < BLOCKS; block++) {
      sql.executeUpdate("UPDATE block SET " + assignments);
      // Blocks share the day on which they meet.
      sql.executeUpdate("INSERT OR IGNORE INTO " + table + " SELECT * FROM block");
    }
    sql.executeUpdate("DROP TABLE block");
  }

  private static void add(Batch batch, int number, Instant end) {
    List<String> hosts = MadeUpRuns.hosts(7 * number, number % 10 == 0 ? 10 : 1);
    Instant start = end.minusSeconds(60 + number * 7919L % 14_400);
    JobReport report = MadeUpRuns.report(number, hosts, start, end, true);
    batch.add(new RunSnapshot(1L, report, List.of(), hosts, List.of(), 0L, List.of()));
    if (number % WITH_RANKS_ONE_IN == 1) {
      batch.add(MadeUpRuns.detail(report, hosts.get(0), 0));
    }
  }
}

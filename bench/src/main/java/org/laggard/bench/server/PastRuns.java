package org.laggard.bench.server;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.laggard.alerts.ledger.Batch;
import org.laggard.alerts.ledger.Ledger;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;

/** Fills a ledger with runs that ended over the last 85 days, through the server's own writer. */
final class PastRuns {
  private static final Duration SPAN = Duration.ofDays(85);
  private static final int PER_TRANSACTION = 20_000;

  /**
   * Rows for every rank of a million runs would take some 30 GB, and no page reads more than one
   * run's.
   */
  private static final int WITH_RANKS_ONE_IN = 200;

  private PastRuns() {}

  static void store(Path folder, int runs) {
    Instant first = Instant.now().minus(SPAN);
    try (Ledger ledger = Ledger.open(folder, Clock.systemUTC())) {
      for (int from = 0; from < runs; from += PER_TRANSACTION) {
        int start = from;
        ledger.write(
            batch -> {
              for (int run = start; run < Math.min(runs, start + PER_TRANSACTION); run++) {
                add(batch, run, first.plus(SPAN.dividedBy(runs).multipliedBy(run)));
              }
            });
        System.err.printf("\rStored %,d runs", Math.min(runs, from + PER_TRANSACTION));
      }
      System.err.println();
    }
  }

  private static void add(Batch batch, int number, Instant end) {
    List<String> hosts = MadeUpRuns.hosts(7 * number, number % 10 == 0 ? 10 : 1);
    Instant start = end.minusSeconds(60 + number * 7919L % 14_400);
    JobReport report = MadeUpRuns.report(number, hosts, start, end, true);
    batch.add(new RunSnapshot(1L, report, List.of(), hosts));
    if (number % WITH_RANKS_ONE_IN == 1) {
      batch.add(MadeUpRuns.detail(report, hosts.get(0), 0));
    }
  }
}

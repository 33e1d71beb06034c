package org.laggard.server.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Startup;
import org.laggard.schemas.TransferRow;
import org.laggard.schemas.codec.RecordJson;

/** Adds to the counters what a run's report holds beyond all its earlier ones. */
final class RunCounters {
  private static final List<String> STARTUP_BOUNDS =
      List.of("0.25", "0.5", "1", "2.5", "5", "10", "20", "40", "80", "160", "320", "+Inf");

  private final Counters counters;
  private final Labels.Group group;
  private final Counted counted;

  RunCounters(Counters counters, Labels.Group group, Counted counted) {
    this.counters = counters;
    this.group = group;
    this.counted = counted;
  }

  void count(JobReport report) {
    countCoreSeconds(report.getCoreHours());
    countTransfers(report.getTransfers());
    countStartup(report.getStartup(), sizeLabel(report.getNodes()));
    if (!RunStates.isLive(report.getState()) && counted.once("ended")) {
      counters.add(Counter.RUNS_ENDED, 1, group.partition(), RecordJson.name(report.getState()));
    }
  }

  /**
   * A report may move time from one cause to another, and a counter cannot give any back. So only
   * the growth of the whole is handed out, to the causes that have fallen behind. The sum is always
   * exact, and the split catches up as the run goes on.
   */
  private void countCoreSeconds(CoreHours hours) {
    double growth = 0;
    double allBehind = 0;
    for (String cause : Causes.NAMES) {
      double behind =
          Causes.coreSeconds(hours, cause) - counted.amount(cause.toUpperCase(Locale.ROOT));
      growth += behind;
      allBehind += Math.max(0, behind);
    }
    for (String cause : Causes.NAMES) {
      double before = counted.amount(cause.toUpperCase(Locale.ROOT));
      double behind = Math.max(0, Causes.coreSeconds(hours, cause) - before);
      double share = growth > 0 ? behind * growth / allBehind : 0;
      counted.raise(cause.toUpperCase(Locale.ROOT), before + share);
      counters.add(Counter.CORE_SECONDS, share, group.joined(), cause);
    }
  }

  private void countTransfers(List<TransferRow> rows) {
    Map<String, Double> seconds = new HashMap<>();
    Map<String, Double> counts = new HashMap<>();
    for (TransferRow row : rows) {
      String kind =
          switch (row.getKind()) {
            case SEND, RECEIVE -> "p2p";
            case COLLECTIVE -> "collective";
            default -> null;
          };
      if (kind != null) {
        String key = kind + Counters.SEPARATOR + messageLabel(row.getMinBytes());
        seconds.merge(key, Causes.amount(row.getSecondsSummed()), Double::sum);
        counts.merge(key, Causes.amount((double) row.getCount()), Double::sum);
      }
    }
    seconds.forEach(
        (key, total) ->
            counters.add(
                Counter.TRANSFER_SECONDS, counted.raise("s" + key, total), group.joined(), key));
    counts.forEach(
        (key, total) ->
            counters.add(Counter.TRANSFERS, counted.raise("n" + key, total), group.joined(), key));
  }

  private void countStartup(Startup startup, String size) {
    observe("launch", startup.getLaunchSeconds(), size);
    observe("init", startup.getInitSeconds(), size);
    if (startup.getInitSeconds() != null && counted.once("started")) {
      double seconds =
          Causes.amount(Objects.requireNonNullElse(startup.getLaunchSeconds(), 0.0))
              + Causes.amount(startup.getInitSeconds());
      counters.add(Counter.JOB_STARTUP_SECONDS, seconds, group.joined(), size);
      counters.add(Counter.JOB_STARTUPS, 1, group.joined(), size);
    }
  }

  private void observe(String phase, @Nullable Double took, String size) {
    if (took == null || !counted.once(phase)) {
      return;
    }
    double seconds = Causes.amount(took);
    for (String bound : STARTUP_BOUNDS) {
      boolean within = bound.equals("+Inf") || seconds <= Double.parseDouble(bound);
      counters.add(Counter.STARTUP_BUCKET, within ? 1 : 0, group.partition(), size, phase, bound);
    }
    counters.add(Counter.STARTUP_SECONDS, seconds, group.partition(), size, phase);
    counters.add(Counter.STARTUPS, 1, group.partition(), size, phase);
  }

  private static String sizeLabel(int nodes) {
    if (nodes <= 8) {
      return nodes <= 1 ? "1" : "2-8";
    }
    return nodes <= 64 ? "9-64" : nodes <= 512 ? "65-512" : "513+";
  }

  private static String messageLabel(long bytes) {
    if (bytes < 1 << 14) {
      return bytes < 1 << 8 ? "0-256" : "256-16Ki";
    }
    return bytes < 1 << 18 ? "16Ki-256Ki" : bytes < 1 << 22 ? "256Ki-4Mi" : "4Mi+";
  }
}

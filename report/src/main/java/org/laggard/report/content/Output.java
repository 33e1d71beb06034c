package org.laggard.report.content;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Remedies;
import org.laggard.schemas.Software;
import org.laggard.schemas.Units;

/**
 * What a job wrote.
 *
 * @param share of the job's time; null without stacks, when the amount has to stand for its cost
 */
record Output(long bytes, double bytesPerSecond, @Nullable Double share) {
  /** A core formats numbers as text at 5 to 50 MB/s, so from here it may take a fifth of a rank. */
  private static final double HEAVY_BYTES_PER_RANK_SECOND = 1e6;

  /** However many ranks share it, this is a load that a file system notices. */
  private static final double HEAVY_BYTES_PER_SECOND = 100e6;

  static Optional<Output> ifHeavy(JobReport report) {
    Double share = report.getOutputShare();
    long bytes = Objects.requireNonNullElse(report.getWrittenBytes(), 0L);
    if (share != null && share > Overheads.LARGE_SHARE) {
      return Optional.of(new Output(bytes, bytes / report.getWallSeconds(), share));
    }
    return ifHeavy(
            report.getWrittenBytes(),
            report.getRanks(),
            report.getWallSeconds(),
            report.getCoreHours())
        .map(amount -> new Output(amount.bytes, amount.bytesPerSecond, share));
  }

  static Optional<Output> ifHeavy(
      @Nullable Long bytes, @Nullable Integer ranks, double wallSeconds, CoreHours hours) {
    if (bytes == null || hours.getUsed() <= 0) {
      return Optional.empty();
    }
    double seconds = wallSeconds * (1 - hours.getSuspended() / hours.getUsed());
    double heavy =
        Math.min(
            HEAVY_BYTES_PER_SECOND,
            HEAVY_BYTES_PER_RANK_SECOND * Objects.requireNonNullElse(ranks, 1));
    return seconds > 0 && bytes > heavy * Math.max(seconds, Verdict.SHORTEST_JUDGED_SECONDS)
        ? Optional.of(new Output(bytes, bytes / seconds, null))
        : Optional.empty();
  }

  boolean holdsTheJobBack() {
    return share != null && share > Overheads.LARGE_SHARE;
  }

  String clause(boolean live) {
    String amount = "%s (%s/s)".formatted(Units.bytes(bytes), Units.bytes(bytesPerSecond));
    if (share == null) {
      return "the job %s %s, and any time spent formatting that as text counts as computing"
          .formatted(live ? "has written" : "wrote", amount);
    }
    return "output %s %s of the job's time%s"
        .formatted(
            live ? "has taken" : "took",
            Units.percent(share),
            bytes > 0 ? ", to format and write " + amount : "");
  }

  static String advice(Software software) {
    return Remedies.of(software, Remedies.Topic.HEAVY_OUTPUT)
        .orElse("Write less often, or in a binary format.");
  }
}

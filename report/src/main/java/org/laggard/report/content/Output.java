package org.laggard.report.content;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Remedies;
import org.laggard.schemas.Software;
import org.laggard.schemas.Units;

/** What a job wrote. Formatting it is not timed, so its amount has to stand for its cost. */
record Output(long bytes, double bytesPerSecond) {
  /** A core formats numbers as text at 5 to 50 MB/s, so from here it may take a fifth of a rank. */
  private static final double HEAVY_BYTES_PER_RANK_SECOND = 1e6;

  /** However many ranks share it, this is a load that a file system notices. */
  private static final double HEAVY_BYTES_PER_SECOND = 100e6;

  static Optional<Output> ifHeavy(JobReport report) {
    return ifHeavy(
        report.getWrittenBytes(),
        report.getRanks(),
        report.getWallSeconds(),
        report.getCoreHours());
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
        ? Optional.of(new Output(bytes, bytes / seconds))
        : Optional.empty();
  }

  String clause(boolean live) {
    return "the job %s %s (%s/s), and any time spent formatting that as text counts as computing"
        .formatted(live ? "has written" : "wrote", Units.bytes(bytes), Units.bytes(bytesPerSecond));
  }

  static String advice(Software software) {
    return Remedies.of(software, Remedies.Topic.HEAVY_OUTPUT)
        .orElse("Write less often, or in a binary format.");
  }
}

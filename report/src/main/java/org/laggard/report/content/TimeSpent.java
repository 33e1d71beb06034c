package org.laggard.report.content;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.JobReport;

/**
 * The parts that a run's core-hours divide into, each named after its field. They do not overlap.
 */
public enum TimeSpent {
  USEFUL("Computing", "outside MPI, doing the application's work"),
  IMBALANCE("Imbalance", "waiting for ranks that took longer"),
  COMMUNICATION("Communication", "MPI time that even the busiest rank has; may be necessary"),
  IO("I/O", "reading and writing files, and formatting output"),
  STARTUP("Start-up", "launching, and in MPI_Init"),
  STALL("Stalls", "a rank was stopped, or nothing completed"),
  SUSPENDED("Suspended", "every rank was stopped");

  private final String label;
  private final String meaning;

  TimeSpent(String label, String meaning) {
    this.label = label;
    this.meaning = meaning;
  }

  public static double lost(CoreHours hours) {
    return Math.max(0, hours.getUsed() - hours.getUseful());
  }

  public String label() {
    return label;
  }

  String inSentence() {
    return switch (this) {
      case IO -> label;
      case SUSPENDED -> "suspension";
      default -> label.toLowerCase(Locale.ROOT);
    };
  }

  public String meaning() {
    return meaning;
  }

  /** What this part adds to a run's length; null when no rank was recorded. */
  @Nullable Double secondsPerCore(JobReport report) {
    return report.getCores() == 0 || report.getEfficiency().getParallel() == null
        ? null
        : of(report.getCoreHours())
            * 3600
            / Objects.requireNonNullElse(report.getCoreShare(), (double) report.getCores());
  }

  public double of(CoreHours hours) {
    return (Double) hours.get(name().toLowerCase(Locale.ROOT));
  }
}

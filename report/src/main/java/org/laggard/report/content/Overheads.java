package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Units;

/** What a headline says with or without a finding: the large parts of a job's time, its output. */
final class Overheads {
  static final double LARGE_SHARE = 0.2;

  /** A suspension is told sooner, as the job's owner has no other way to learn of it. */
  private static final double NOTABLE_SUSPENSION = 0.05;

  private Overheads() {}

  /** Largest first. */
  static List<TimeSpent> largeParts(CoreHours hours) {
    return Arrays.stream(TimeSpent.values())
        .filter(part -> part != TimeSpent.USEFUL)
        .filter(
            part ->
                part.of(hours)
                    > (part == TimeSpent.SUSPENDED ? NOTABLE_SUSPENSION : LARGE_SHARE)
                        * hours.getUsed())
        .sorted(Comparator.comparingDouble((TimeSpent part) -> part.of(hours)).reversed())
        .toList();
  }

  /** Each can stand as a sentence. None where no rank was recorded, as all is then "start-up". */
  static List<String> clauses(JobReport report) {
    List<String> clauses = new ArrayList<>();
    if (report.getEfficiency().getParallel() == null) {
      return clauses;
    }
    boolean live = RunStates.isLive(report.getState());
    CoreHours hours = report.getCoreHours();
    Optional<Output> output = Output.ifHeavy(report);
    boolean outputLeads = output.filter(Output::holdsTheJobBack).isPresent();
    List<TimeSpent> parts = new ArrayList<>(largeParts(hours));
    // The output's share holds that already.
    parts.removeIf(part -> outputLeads && part == TimeSpent.IO);
    List<String> shares = new ArrayList<>();
    for (TimeSpent part : parts) {
      if (part != TimeSpent.SUSPENDED) {
        String verb = live ? " of the job's time has gone" : " of the job's time went";
        shares.add(share(part, hours) + (shares.isEmpty() ? verb : "") + " to " + words(part));
      }
    }
    if (!shares.isEmpty()) {
      clauses.add(Units.list(shares));
    }
    if (parts.contains(TimeSpent.SUSPENDED)) {
      clauses.add(
          "the job %s suspended for %s of its %s"
              .formatted(
                  live ? "has been" : "was",
                  Cell.seconds(TimeSpent.SUSPENDED.secondsPerCore(report)).text(),
                  Units.seconds(report.getWallSeconds())));
    }
    output.ifPresent(heavy -> clauses.add(outputLeads ? 0 : clauses.size(), heavy.clause(live)));
    return clauses;
  }

  static String share(TimeSpent part, CoreHours hours) {
    return Cell.share(part.of(hours), hours.getUsed()).text();
  }

  static String words(TimeSpent part) {
    return switch (part) {
      case IMBALANCE -> "waiting for busier ranks";
      case COMMUNICATION -> "communication (which may be necessary)";
      default -> part.inSentence();
    };
  }
}

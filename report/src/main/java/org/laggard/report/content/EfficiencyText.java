package org.laggard.report.content;

import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Units;

/** The POP efficiencies in plain words, and the core-hours behind them. */
public final class EfficiencyText {
  private EfficiencyText() {}

  public static Section section(JobReport report) {
    Section section = new Section("Where the time went");
    if (report.getEfficiency().getParallel() == null) {
      return section;
    }
    CoreHours hours = report.getCoreHours();
    if (hours.getUsed() > 0) {
      section.say(
          "The job %s %s on %s."
              .formatted(
                  RunStates.isLive(report.getState()) ? "has used" : "used",
                  Units.coreTime(hours.getUsed()),
                  Units.count(report.getCores(), "core")));
      section.show(coreHours(report));
    }
    return HiddenWait.isLarge(report)
        ? section.say(
            "Outside MPI the ranks were %s, and these figures cannot tell the two apart."
                    .formatted(HiddenWait.OUTSIDE_MPI)
                + " So no efficiency is given, and the finding's cost may be too low.")
        : section.show(efficiencies(report));
  }

  /** Unknown where time outside MPI is no measure of work. */
  public static Cell parallel(JobReport report) {
    return Cell.share(HiddenWait.isLarge(report) ? null : report.getEfficiency().getParallel());
  }

  private static Table coreHours(JobReport report) {
    CoreHours hours = report.getCoreHours();
    Table table = new Table().text("Spent on").number("Share", "Per core", "All cores").prose("");
    for (TimeSpent part : TimeSpent.values()) {
      if (part.of(hours) > 0) {
        boolean isMixed = part == TimeSpent.USEFUL && HiddenWait.isLarge(report);
        table.row(
            isMixed ? "Outside MPI" : part.label(),
            Cell.share(part.of(hours), hours.getUsed()),
            Cell.seconds(part.secondsPerCore(report)),
            Units.briefCoreTime(part.of(hours)),
            isMixed ? HiddenWait.OUTSIDE_MPI : part.meaning());
      }
    }
    return table;
  }

  private static Table efficiencies(JobReport report) {
    Efficiency whole = report.getEfficiency();
    Efficiency recent = report.getRecentEfficiency();
    Table table = new Table().text("Efficiency").number("Whole run", "Now").prose("");
    for (Measure measure : Measure.values()) {
      if (measure.of(whole) != null && (report.getNodes() > 1 || !measure.needsSeveralNodes())) {
        table.row(
            measure.label,
            Cell.share(measure.of(whole)),
            recent == null ? null : Cell.share(measure.of(recent)),
            measure.meaning);
      }
    }
    return table.withoutUnknownColumns();
  }

  private enum Measure {
    PARALLEL("Parallel", "time outside MPI, without start-up and suspension"),
    LOAD_BALANCE("Load balance", "mean compute time of the ranks, divided by the longest"),
    WITHIN_NODES("  within nodes", "among the ranks that share a node"),
    BETWEEN_NODES("  between nodes", "among the nodes"),
    COMMUNICATION("Communication", "the share of its time that the busiest rank computes");

    private final String label;
    private final String meaning;

    Measure(String label, String meaning) {
      this.label = label;
      this.meaning = meaning;
    }

    boolean needsSeveralNodes() {
      return this == WITHIN_NODES || this == BETWEEN_NODES;
    }

    @Nullable Double of(Efficiency efficiency) {
      return switch (this) {
        case PARALLEL -> efficiency.getParallel();
        case LOAD_BALANCE -> efficiency.getLoadBalance();
        case WITHIN_NODES -> efficiency.getLoadBalanceWithinNodes();
        case BETWEEN_NODES -> efficiency.getLoadBalanceBetweenNodes();
        case COMMUNICATION -> efficiency.getCommunication();
      };
    }
  }
}

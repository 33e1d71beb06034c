package org.laggard.analysis.run;

import java.util.List;
import java.util.Objects;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Startup;
import org.laggard.schemas.state.TimeSums;

/**
 * Splits a run's core-hours, from its launch to MPI_Finalize, by cause. Time inside MPI is dealt
 * out once, to the most specific cause first: stalls, then file I/O, then waiting for busier ranks.
 * What is left is communication.
 */
final class Costs {
  private static final double SECONDS_PER_HOUR = 3600;

  private Costs() {}

  static CoreHours of(
      TimeSums total,
      Efficiency efficiency,
      Startup startup,
      double wallSeconds,
      List<Finding> findings) {
    double useful = total.getUsefulCoreSeconds() / SECONDS_PER_HOUR;
    double inMpi = Math.max(0, total.getElapsedCoreSeconds() / SECONDS_PER_HOUR - useful);
    double stall = Math.min(inMpi, stallCoreHours(findings));
    double io = Math.min(inMpi - stall, total.getFileCoreSeconds() / SECONDS_PER_HOUR);
    double loadBalance = Objects.requireNonNullElse(efficiency.getLoadBalance(), 1.0);
    double imbalance = Math.min(inMpi - stall - io, useful / loadBalance - useful);
    double starting =
        total.getCores() * startupSeconds(total, startup, wallSeconds) / SECONDS_PER_HOUR;
    return CoreHours.newBuilder()
        .setUsed(starting + useful + inMpi)
        .setUseful(useful)
        .setStartup(starting)
        .setStall(stall)
        .setIo(io)
        .setImbalance(imbalance)
        .setCommunication(inMpi - stall - io - imbalance)
        .build();
  }

  private static double stallCoreHours(List<Finding> findings) {
    return findings.stream()
        .filter(finding -> finding.getKind() == FindingKind.STALL)
        .mapToDouble(finding -> Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0))
        .sum();
  }

  private static double startupSeconds(TimeSums total, Startup startup, double wallSeconds) {
    if (total.getMaxElapsedSeconds() == 0) {
      return wallSeconds;
    }
    return Objects.requireNonNullElse(startup.getLaunchSeconds(), 0.0)
        + Objects.requireNonNullElse(startup.getInitSeconds(), 0.0);
  }
}

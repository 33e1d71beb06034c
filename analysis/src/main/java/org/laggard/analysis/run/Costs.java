package org.laggard.analysis.run;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.laggard.analysis.code.RunCode;
import org.laggard.analysis.model.Pop;
import org.laggard.analysis.model.Suspension;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Startup;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.StallAccount;
import org.laggard.schemas.state.TimeSums;

/**
 * Splits a run's core-hours, from its launch to the end of MPI_Finalize, by cause. Stopped time is
 * a suspension or a stall. Time inside MPI is dealt out once, to the most specific cause first:
 * file I/O, then waiting for a stall, then waiting for busier ranks. What is left is communication.
 * Time outside MPI is useful, but for that in ordinary file I/O and in formatting output.
 */
final class Costs {
  private static final double SECONDS_PER_HOUR = 3600;

  private final JobReport report;
  private final StallAccount account;
  private final TimeSums total;
  private final double ordinaryIoCoreSeconds;
  private final boolean progressing;
  private double suspendedCoreSeconds;
  private double suspendedRankSeconds;

  private Costs(JobReport report, List<NodeDigest> nodes, StallAccount account) {
    this.report = report;
    this.account = account;
    total = Pop.sum(nodes.stream().map(NodeDigest::getTotal).toList());
    ordinaryIoCoreSeconds =
        OrdinaryFileTime.ofRun(nodes).getOrdinaryCoreSeconds()
            + nodes.stream().mapToDouble(RunCode::formattingCoreSeconds).sum();
    progressing =
        nodes.stream()
            .anyMatch(
                node -> node.getTotal().getRanks() > 0 && node.getSignals().getQuietSeconds() == 0);
    double jobSeconds = Suspension.seconds(nodes, total.getMaxElapsedSeconds());
    for (NodeDigest node : nodes) {
      double seconds = Math.min(jobSeconds, node.getAllStoppedSeconds());
      TimeSums sums = node.getTotal();
      suspendedCoreSeconds += Math.min(sums.getStoppedCoreSeconds(), sums.getCores() * seconds);
      suspendedRankSeconds += Math.min(sums.getStoppedRankSeconds(), sums.getRanks() * seconds);
    }
  }

  /** Gives the report its core-hours, and lowers any finding's cost to what the job has lost. */
  static void book(JobReport report, List<NodeDigest> nodes, StallAccount account) {
    CoreHours hours = new Costs(report, nodes, account).split();
    double lost = hours.getUsed() - hours.getUseful();
    report.setCoreHours(hours);
    report.setFindings(
        report.getFindings().stream()
            .map(
                finding ->
                    coreHours(finding) > lost
                        ? Finding.newBuilder(finding).setCoreHoursLost(lost).build()
                        : finding)
            .toList());
  }

  private CoreHours split() {
    double outsideMpi = total.getUsefulCoreSeconds();
    double ordinaryIo = Math.min(outsideMpi, ordinaryIoCoreSeconds);
    double stopped = total.getStoppedCoreSeconds();
    double inMpi = Math.max(0, total.getElapsedCoreSeconds() - outsideMpi - stopped);
    double io = Math.min(inMpi, total.getFileCoreSeconds());
    double stoppedAlone = Math.max(0, stopped - suspendedCoreSeconds);
    double stallWait = stallWait(inMpi - io, stoppedAlone);
    double imbalance = Math.min(inMpi - io - stallWait, imbalance());
    double startup =
        Math.max(
            total.getCores() * startupSeconds(),
            // A launch that is stuck holds cores on which no rank has been seen.
            coreSeconds(Set.of(FindingKind.SLOW_LAUNCH, FindingKind.SLOW_INIT)));
    return CoreHours.newBuilder()
        .setUsed((startup + outsideMpi + stopped + inMpi) / SECONDS_PER_HOUR)
        .setUseful((outsideMpi - ordinaryIo) / SECONDS_PER_HOUR)
        .setStartup(startup / SECONDS_PER_HOUR)
        .setSuspended((stopped - stoppedAlone) / SECONDS_PER_HOUR)
        .setStall((stoppedAlone + stallWait) / SECONDS_PER_HOUR)
        .setIo((io + ordinaryIo) / SECONDS_PER_HOUR)
        .setImbalance(imbalance / SECONDS_PER_HOUR)
        .setCommunication((inMpi - io - stallWait - imbalance) / SECONDS_PER_HOUR)
        .build();
  }

  /**
   * A stall claims the time of all other cores, but gets only what they waited meanwhile: nothing
   * where they carry on. Nodes are sampled at different moments, so each side is kept for one more
   * look, and waiting for as long as nothing completes.
   */
  private double stallWait(double waited, double stoppedAlone) {
    double byStoppedRanks =
        total.getCores() * (total.getStoppedRankSeconds() - suspendedRankSeconds);
    double claimed =
        Math.max(
            0, Math.max(byStoppedRanks, coreSeconds(Set.of(FindingKind.STALL))) - stoppedAlone);
    double newClaim = Math.max(0, claimed - account.getClaimed());
    double newWait = Math.max(0, waited - account.getWaited());
    double claim = account.getOpenClaim() + newClaim;
    double wait = account.getOpenWait() + newWait;
    double met = Math.min(claim, wait);
    account.setClaimed(claimed);
    account.setWaited(waited);
    account.setOpenClaim(Math.min(newClaim, claim - met));
    account.setOpenWait(progressing ? Math.min(newWait, wait - met) : wait - met);
    account.setBooked(Math.min(claimed, account.getBooked() + met));
    return Math.min(waited, account.getBooked());
  }

  /** The wait for the busiest rank, which a stall neither adds to nor takes from. */
  private double imbalance() {
    double loadBalance = Objects.requireNonNullElse(report.getEfficiency().getLoadBalance(), 1.0);
    double gross = total.getUsefulCoreSeconds() * (1 / loadBalance - 1);
    if (isStalled()) {
      account.setImbalanceAtStall(account.getImbalance());
      account.setGrossImbalanceAtStall(gross);
    }
    double net =
        account.getImbalanceAtStall() + Math.max(0, gross - account.getGrossImbalanceAtStall());
    if (progressing) {
      account.setImbalance(net);
    }
    return net;
  }

  private boolean isStalled() {
    return report.getFindings().stream()
        .anyMatch(
            finding -> finding.getKind() == FindingKind.STALL && finding.getResolvedAt() == null);
  }

  private double coreSeconds(Set<FindingKind> kinds) {
    return SECONDS_PER_HOUR
        * report.getFindings().stream()
            .filter(finding -> kinds.contains(finding.getKind()))
            .mapToDouble(Costs::coreHours)
            .sum();
  }

  private static double coreHours(Finding finding) {
    return Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0);
  }

  private double startupSeconds() {
    if (total.getMaxElapsedSeconds() == 0) {
      return report.getWallSeconds();
    }
    Startup startup = report.getStartup();
    return Objects.requireNonNullElse(startup.getLaunchSeconds(), 0.0)
        + Objects.requireNonNullElse(startup.getInitSeconds(), 0.0);
  }
}

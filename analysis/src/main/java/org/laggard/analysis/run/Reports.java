package org.laggard.analysis.run;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.laggard.analysis.code.RunCode;
import org.laggard.analysis.model.FileTimes;
import org.laggard.analysis.model.Names;
import org.laggard.analysis.model.Pop;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspension;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.HostMemory;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Startup;
import org.laggard.schemas.state.FileSums;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.StallAccount;
import org.laggard.schemas.state.TimeSums;

/** Writes the job report from the nodes' digests. */
final class Reports {
  private static final int MAX_SILENT_HOSTS = 100;
  private static final int FULLEST_HOSTS = 12;

  private Reports() {}

  static JobReport of(
      RunView run, Census census, Startup startup, List<Finding> findings, StallAccount stalls) {
    List<NodeDigest> nodes = run.nodes();
    TimeSums total = Pop.sum(nodes.stream().map(NodeDigest::getTotal).toList());
    double wallSeconds = nodes.stream().mapToDouble(NodeDigest::getWallSeconds).max().orElse(0);
    var report = new JobReport();
    report.setRunId(run.identity().getRunId());
    report.setJob(Names.job(run.identity(), run.software()));
    report.setCluster(nodes.get(0).getCluster());
    report.setIdentity(run.identity());
    report.setApplication(Names.application(run.software()));
    report.setSoftware(run.software());
    report.setState(run.state());
    report.setExitStatus(census.exitStatus());
    report.setRanks(census.size());
    report.setNodes(Math.max(1, census.workingNodes()));
    report.setCores(total.getCores() > 0 ? (int) Math.max(1, Math.round(total.getCores())) : 0);
    report.setCoreShare(total.getCores());
    report.setStartedAt(startedAt(nodes));
    report.setUpdatedAt(Instant.ofEpochMilli(run.nowMillis()));
    report.setWallSeconds(wallSeconds);
    report.setComplete(census.isComplete() && !census.lacksFiles());
    report.setSuspended(run.state() == RunState.RUNNING && Suspension.holds(nodes));
    report.setStartup(startup);
    double suspendedSeconds = Suspension.seconds(nodes, total.getMaxElapsedSeconds());
    report.setEfficiency(efficiency(nodes, NodeDigest::getTotal, suspendedSeconds));
    report.setRecentEfficiency(
        run.state() == RunState.RUNNING
            ? efficiency(nodes.stream().filter(run::isFresh).toList(), NodeDigest::getRecent, 0)
            : null);
    report.setCalls(Tables.calls(nodes, census.recordedRanks()));
    report.setTransfers(Tables.transfers(nodes, census.recordedRanks()));
    report.setTraffic(Tables.traffic(nodes));
    report.setFileIo(FileTimes.ofNodes(nodes));
    FileSums files = OrdinaryFileTime.ofRun(nodes);
    report.setOrdinaryIo(files.getWhole() ? files.getOrdinary() : null);
    report.setWrittenBytes(files.getWhole() ? files.getWrittenBytes() : null);
    report.setPeakMemory(peakMemory(nodes));
    report.setFindings(findings);
    report.setSilentHosts(census.silentHosts().stream().limit(MAX_SILENT_HOSTS).toList());
    report.setUnrecorded(
        Stream.concat(Notes.of(nodes, census.unheardRanks()).stream(), census.notes().stream())
            .toList());
    RunCode.addTo(report, nodes);
    Costs.book(report, nodes, stalls);
    return report;
  }

  private static List<HostMemory> peakMemory(List<NodeDigest> nodes) {
    return nodes.stream()
        .filter(node -> node.getPeakMemoryBytes() != null)
        .map(node -> new HostMemory(node.getHost(), node.getPeakMemoryBytes()))
        .sorted(Comparator.comparingLong(host -> -host.getPeakBytes()))
        .limit(FULLEST_HOSTS)
        .toList();
  }

  private static Instant startedAt(List<NodeDigest> nodes) {
    return Instant.ofEpochMilli(
        nodes.stream()
            .mapToLong(node -> node.getStartedNanos() / 1_000_000 + node.getClockOffsetMillis())
            .min()
            .orElseThrow());
  }

  private static Efficiency efficiency(
      List<NodeDigest> nodes, Function<NodeDigest, TimeSums> sums, double suspendedSeconds) {
    double elapsedSeconds = Pop.sum(nodes.stream().map(sums).toList()).getMaxElapsedSeconds();
    return Pop.of(
        nodes.stream()
            .map(
                node ->
                    node.getPhases().getRunning() > 0
                        ? Pop.stretch(sums.apply(node), elapsedSeconds)
                        : sums.apply(node))
            .toList(),
        suspendedSeconds);
  }
}

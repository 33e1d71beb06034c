package org.laggard.bench.views;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankRow;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Software;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Traffic;

/** What the pipeline would publish for more ranks and more weeks than a test can really run. */
final class MadeUpCluster {
  static final int RANKS = 10_000;
  static final int SLOW_RANK = 7342;
  static final String BIG_JOB = "climate";
  static final String HOSTILE = "=<img src=x onerror=alert(1)>\"'\n&amp;";

  private static final int RANKS_PER_NODE = 80;
  private static final int NODES = RANKS / RANKS_PER_NODE;
  private static final int COLUMNS = 48;
  private static final int COLUMN_SECONDS = 64;

  private final Instant now = Instant.now();
  private final Random random = new Random(1);

  static String hostOf(int rank) {
    return "n%03d".formatted(rank / RANKS_PER_NODE);
  }

  List<SpecificRecord> records() {
    List<SpecificRecord> records = new ArrayList<>();
    List<String> hosts =
        IntStream.range(0, NODES).mapToObj(n -> hostOf(n * RANKS_PER_NODE)).toList();
    records.add(snapshot(bigJob(hosts), hosts));
    for (int node = 0; node < NODES; node++) {
      records.add(heard(hosts.get(node)));
      records.add(detail(node * RANKS_PER_NODE));
    }
    for (int day = 1; day < 28; day++) {
      for (String application : List.of("wrf", "lmp", HOSTILE)) {
        var start = now.minus(Duration.ofDays(day));
        var run =
            run("old-" + records.size(), application, start, 512, 0.9 - random.nextDouble() / 3);
        records.add(
            snapshot(run.setState(RunState.FINISHED).setComplete(true), hosts.subList(0, 7)));
      }
    }
    return records;
  }

  /** A small job that has just begun. */
  RunSnapshot newcomer(String name) {
    return snapshot(run("new-run", name, now.minusSeconds(60), 4, 0.9), List.of(hostOf(0)));
  }

  private JobReport.Builder bigJob(List<String> hosts) {
    Finding straggler =
        Finding.newBuilder()
            .setId("slow")
            .setKind(FindingKind.STRAGGLER)
            .setSeverity(Severity.WARNING)
            .setHosts(List.of(hostOf(SLOW_RANK)))
            .setRanks(List.of(SLOW_RANK))
            .setSummary("Rank 7342 on n091 has computed 2.1 times as long as its peers.")
            .setEvidence(List.of(new Evidence("time outside MPI", 0.97, 0.46, "s/s", null)))
            .setAdvice("Look at `/proc/PID/io` of that rank.")
            .setCoreHoursLost(1650.0)
            .setBeganAt(now.minusSeconds(1140))
            .setOpenedAt(now.minusSeconds(1100))
            .build();
    return run("big-run", BIG_JOB, now.minusSeconds(COLUMNS * COLUMN_SECONDS), RANKS, 0.7)
        .setFindings(List.of(straggler))
        .setStartup(new Startup(9.0, 2.5, timeline(hosts.subList(0, 20)), List.of()));
  }

  private JobReport.Builder run(String id, String name, Instant start, int ranks, double parallel) {
    double seconds =
        Math.min(3600 + random.nextInt(20_000), Duration.between(start, now).toSeconds());
    double used = ranks * seconds / 3600;
    double lost = used * (1 - parallel);
    var efficiency = new Efficiency(parallel, parallel / 0.95, 0.95, null, null);
    return JobReport.newBuilder()
        .setRunId(id)
        .setJob(name)
        .setApplication(name)
        .setCluster("made-up")
        .setIdentity(RunIdentity.newBuilder().setRunId(id).setUid(1000).setName(name).build())
        .setSoftware(Software.newBuilder().build())
        .setState(RunState.RUNNING)
        .setRanks(ranks)
        .setCores(ranks)
        .setNodes((ranks + RANKS_PER_NODE - 1) / RANKS_PER_NODE)
        .setStartedAt(start)
        .setUpdatedAt(start.plusSeconds((long) seconds))
        .setWallSeconds(seconds)
        .setStartup(Startup.newBuilder().build())
        .setEfficiency(efficiency)
        .setRecentEfficiency(efficiency)
        .setCoreHours(
            new CoreHours(
                used, used - lost, 0.6 * lost, 0.25 * lost, 0.05 * lost, 0.0, 0.1 * lost, 0.0))
        .setTraffic(Traffic.newBuilder().build());
  }

  /** The last host is the child of the one before it, which is late in calling it. */
  private List<HostTimeline> timeline(List<String> hosts) {
    List<HostTimeline> timeline = new ArrayList<>();
    timeline.add(new HostTimeline(hosts.get(0), null, null, null, 0.4, 1.0, 11.5, false));
    for (int i = 1; i < hosts.size(); i++) {
      boolean late = i == hosts.size() - 1;
      String parent = hosts.get(late ? i - 1 : 0);
      double called = late ? 8.0 : 0.1 + 0.02 * i;
      timeline.add(
          new HostTimeline(
              hosts.get(i), parent, called, called + 0.6, called + 1, called + 1.6, 11.5, late));
    }
    return timeline;
  }

  private NodeDetail detail(int firstRank) {
    List<RankRow> rows = new ArrayList<>();
    for (int rank = firstRank; rank < firstRank + RANKS_PER_NODE; rank++) {
      byte[] heat = new byte[COLUMNS];
      double useful = 0;
      for (int column = 0; column < COLUMNS; column++) {
        boolean waiting = column >= 30 && rank != SLOW_RANK;
        heat[column] = (byte) ((waiting ? 40 : 85) + random.nextInt(column < 30 ? 8 : 14));
        useful += heat[column] / 100.0 * COLUMN_SECONDS;
      }
      rows.add(
          RankRow.newBuilder()
              .setRank(rank)
              .setHost(hostOf(rank))
              .setUsefulSeconds(useful)
              .setMpiSeconds(COLUMNS * COLUMN_SECONDS - useful)
              .setPhase(RankPhase.RUNNING)
              .setHeat(ByteBuffer.wrap(heat))
              .build());
    }
    return new NodeDetail("big-run", hostOf(firstRank), 1L, 1L, COLUMN_SECONDS, rows);
  }

  private NodeHeard heard(String host) {
    Heartbeat beat =
        Heartbeat.newBuilder()
            .setVersion("test")
            .setNode(NodeFacts.newBuilder().setCores(RANKS_PER_NODE).build())
            .setRanks(RANKS_PER_NODE)
            .setObservedCores(RANKS_PER_NODE)
            .build();
    int longerThanAnyTestMillis = 600_000;
    return new NodeHeard("made-up", host, now, 1L, longerThanAnyTestMillis, 0L, beat);
  }

  private static RunSnapshot snapshot(JobReport.Builder report, List<String> hosts) {
    return RunSnapshot.newBuilder().setVersion(1).setReport(report.build()).setHosts(hosts).build();
  }
}

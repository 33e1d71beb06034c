package org.laggard.bench.server;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.Completion;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Locality;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankRow;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Software;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Traffic;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferRow;

/**
 * Runs of a large centre, each a function of its number: 2,000 users of whom a few run most jobs,
 * 400 accounts, 600 applications and 12 partitions. Two runs in five have a finding.
 */
final class MadeUpRuns {
  static final int NODES = 10_000;
  static final int RANKS_PER_NODE = 128;

  private static final int USERS = 2000;
  private static final int CALLS = 12;
  private static final int SIZE_CLASSES = 13;
  private static final int HEAT_COLUMNS = 64;
  private static final List<FindingKind> KINDS =
      List.of(FindingKind.IMBALANCE, FindingKind.STRAGGLER, FindingKind.CPU_CONTENTION);

  private MadeUpRuns() {}

  static String host(int node) {
    return "n" + (100_000 + node);
  }

  static List<String> hosts(int firstNode, int nodes) {
    return IntStream.range(firstNode, firstNode + nodes)
        .mapToObj(node -> host(node % NODES))
        .toList();
  }

  static JobReport report(
      long number, List<String> hosts, Instant start, Instant now, boolean ended) {
    var random = new Random(number * 0x9E3779B97F4A7C15L);
    int user = (int) (USERS * Math.pow(random.nextDouble(), 4));
    String application = "app-" + (3 * user + random.nextInt(3)) % 600;
    RunIdentity identity = identity(number, user, random);
    int ranks = RANKS_PER_NODE * hosts.size();
    double seconds = (now.toEpochMilli() - start.toEpochMilli()) / 1e3;
    double useful = 0.4 + 0.55 * random.nextDouble();
    var efficiency = new Efficiency(useful, Math.sqrt(useful), Math.sqrt(useful), null, null);
    return JobReport.newBuilder()
        .setRunId(identity.getRunId())
        .setJob(application + "-case-" + random.nextInt(20))
        .setCluster("bench")
        .setIdentity(identity)
        .setApplication(application)
        .setSoftware(software(application))
        .setState(ended ? RunState.FINISHED : RunState.RUNNING)
        .setComplete(ended)
        .setRanks(ranks)
        .setCores(ranks)
        .setNodes(hosts.size())
        .setStartedAt(start)
        .setUpdatedAt(now)
        .setWallSeconds(seconds)
        .setStartup(new Startup(random.nextDouble(), 2 * random.nextDouble(), List.of(), List.of()))
        .setEfficiency(efficiency)
        .setRecentEfficiency(ended ? null : efficiency)
        .setCoreHours(coreHours(ranks * seconds / 3600, useful))
        .setCalls(calls(seconds))
        .setTransfers(transfers(seconds))
        .setTraffic(new Traffic(1L << 40, 1L << 38, List.of()))
        .setFindings(
            random.nextInt(5) < 2
                ? List.of(finding(number, hosts.get(0), start, now, ended))
                : List.of())
        .build();
  }

  static NodeDetail detail(JobReport run, String host, int index) {
    List<RankRow> rows = new ArrayList<>();
    RankPhase phase = run.getComplete() ? RankPhase.EXITED : RankPhase.RUNNING;
    var random = new Random(index);
    for (int rank = index * RANKS_PER_NODE; rows.size() < RANKS_PER_NODE; rank++) {
      byte[] heat = new byte[HEAT_COLUMNS];
      for (int column = 0; column < heat.length; column++) {
        heat[column] = (byte) (60 + random.nextInt(20));
      }
      double half = run.getWallSeconds() / 2;
      String cpu = Integer.toString(rows.size());
      rows.add(
          new RankRow(
              rank, host, half, half, 0.0, phase, 1, cpu, ByteBuffer.wrap(heat), 0.0, null));
    }
    return new NodeDetail(run.getRunId(), host, 1L, run.getUpdatedAt().toEpochMilli(), 80, rows);
  }

  private static RunIdentity identity(long number, int user, Random random) {
    return RunIdentity.newBuilder()
        .setRunId(new UUID(random.nextLong(), number).toString())
        .setUid(1000 + user)
        .setUser("user-" + user)
        .setAccount("account-" + user % 400)
        .setPartition("partition-" + (user + random.nextInt(2)) % 12)
        .setSchedulerJobId(Long.toString(number))
        .setSchedulerStepId("0")
        .build();
  }

  private static Software software(String application) {
    return Software.newBuilder()
        .setExecutables(List.of(new Executable(application, "/apps/bin/" + application, "5f3a9c")))
        .setLibrary("Open MPI v5.0.8")
        .build();
  }

  private static CoreHours coreHours(double used, double useful) {
    double lost = used * (1 - useful);
    return new CoreHours(used, used - lost, lost / 2, lost / 4, lost / 8, 0.0, lost / 8, 0.0);
  }

  private static List<CallRow> calls(double seconds) {
    return IntStream.range(0, CALLS)
        .mapToObj(i -> new CallRow("MPI_Call_" + i, (long) (1e5 * seconds), 1L << 36, seconds, 1.0))
        .toList();
  }

  private static List<TransferRow> transfers(double seconds) {
    List<TransferRow> rows = new ArrayList<>();
    long count = (long) (1e4 * seconds);
    for (var kind : List.of(TransferKind.SEND, TransferKind.RECEIVE, TransferKind.COLLECTIVE)) {
      for (int size = 0; size < SIZE_CLASSES; size++) {
        long bytes = 1L << (2 * size);
        rows.add(
            new TransferRow(
                kind,
                Completion.BLOCKING,
                Locality.BETWEEN_NODES,
                bytes,
                2 * bytes - 1,
                count,
                count * bytes,
                100.0,
                1.0,
                seconds));
      }
    }
    return rows;
  }

  private static Finding finding(
      long number, String host, Instant start, Instant now, boolean ended) {
    double hours = (now.toEpochMilli() - start.toEpochMilli()) / 3.6e6;
    return new Finding(
        "finding-" + number,
        KINDS.get((int) (number % KINDS.size())),
        number % 100 == 0 ? Severity.CRITICAL : Severity.WARNING,
        List.of(host),
        List.of(2),
        "Rank 2 on " + host + " has computed 2.1 times as long as its peers since 10:04:12.",
        List.of(new Evidence("time outside MPI", 0.97, 0.46, "s/s", null)),
        List.of(),
        "Look at that host for thermal throttling or a stray process, and compare it with a good"
            + " one. If it is always the same rank, see whether it writes the job's output alone.",
        10 * hours,
        null,
        start,
        ended ? now : null,
        List.of());
  }
}

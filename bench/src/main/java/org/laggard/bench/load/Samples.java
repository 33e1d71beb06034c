package org.laggard.bench.load;

import static org.laggard.bench.load.LoadJob.RANKS_PER_NODE;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Executable;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RankSeconds;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.schemas.TaskStart;

/**
 * The records of a fleet's nodes. Every counter is a function of time, so nothing is remembered.
 */
final class Samples {
  private static final double USEFUL_SHARE = 0.8;
  private static final double INIT_SECONDS = 1;
  private static final double LATENESS_SECONDS = 30;

  /** MPI_Init returns this long before the play begins. */
  private static final long LEAD_MILLIS = 2_000;

  private static final int APPLICATIONS = 20;
  private static final int USERS = 50;

  private final long startMillis;
  private final int intervals;

  Samples(long startMillis, int intervals) {
    this.startMillis = startMillis;
    this.intervals = intervals;
  }

  Sample heartbeat(Fleet.Node node, int interval) {
    var heartbeat = new Heartbeat();
    heartbeat.setVersion("simulated");
    heartbeat.setNode(facts(node, interval));
    heartbeat.setRanks(RANKS_PER_NODE);
    heartbeat.setObservedCores(RANKS_PER_NODE);
    return envelope(node, interval, heartbeat);
  }

  Sample ofRun(Fleet.Node node, int interval) {
    LoadJob job = node.job();
    boolean last = interval == intervals - 1;
    // The job ends on all nodes at once, just before the first of them reports again.
    long millis = last ? (long) interval * Fleet.INTERVAL_MILLIS : sinceStart(node, interval);
    double seconds = (LEAD_MILLIS + millis) / 1e3;
    long initLeftNanos = (node.bootedMillisAgo() - LEAD_MILLIS) * 1_000_000;
    int firstRank = (node.number() - job.firstNode()) * RANKS_PER_NODE;
    List<RankSample> ranks = new ArrayList<>(RANKS_PER_NODE);
    for (int i = 0; i < RANKS_PER_NODE; i++) {
      RankSample rank = started(job, firstRank + i, initLeftNanos);
      count(rank, job, seconds, interval);
      setPresent(rank, job, seconds, last);
      ranks.add(rank);
    }
    var run = new RunSample();
    run.setPaths(List.of());
    run.setNeighbours(List.of());
    run.setIdentity(identity(job));
    run.setSoftware(software(job));
    run.setWorldSize(job.ranks());
    run.setLaunch(launch(ranks, last));
    run.setRanks(ranks);
    run.setGaps(List.of());
    run.setCrews(List.of());
    run.setSeconds(latestSeconds(job, firstRank, seconds, initLeftNanos));
    run.setNode(facts(node, interval));
    run.setLast(last);
    LammpsTables.fill(run, job, firstRank, seconds);
    return envelope(node, interval, run);
  }

  private static RankSample started(LoadJob job, int number, long initLeftNanos) {
    double lateness = job.fault() == Fault.LATE_RANK ? LATENESS_SECONDS : 0;
    long startedNanos = initLeftNanos - nanos(INIT_SECONDS + lateness + 0.1 * noise(number, -1));
    var rank = new RankSample();
    rank.setRank(number);
    rank.setPid(200_000 + number % RANKS_PER_NODE);
    rank.setStartedNanos(startedNanos);
    rank.setInitEnteredNanos(startedNanos + nanos(0.2 + (number == job.culprit() ? lateness : 0)));
    rank.setInitLeftNanos(initLeftNanos + nanos(0.001 * noise(number, -2)));
    rank.setThreads(3);
    rank.setCores(1);
    rank.setAllowedCpus(Integer.toString(number % RANKS_PER_NODE));
    return rank;
  }

  private static void count(RankSample rank, LoadJob job, double seconds, int interval) {
    int number = rank.getRank();
    Fault own = number == job.culprit() ? job.fault() : null;
    double progress = job.progress(seconds);
    double share = USEFUL_SHARE + 0.02 * noise(number, -3);
    double useful = progress * share + 0.02 * noise(number, (long) (progress * 1e3));
    if (own == Fault.SLOW_RANK || own == Fault.SHARED_CORE) {
      useful += job.progressWhileFaulty(seconds) * share;
    } else if (own == Fault.STOPPED_RANK) {
      useful += job.secondsFaulty(seconds);
    }
    double queued =
        0.002 * seconds + (own == Fault.SHARED_CORE ? job.secondsFaulty(seconds) / 2 : 0);
    double stopped = own == Fault.STOPPED_RANK ? job.secondsFaulty(seconds) : 0;
    long operations = (long) (progress * LammpsTables.OPERATIONS_PER_SECOND);
    rank.setElapsedNanos(nanos(seconds));
    rank.setMpiNanos(nanos(seconds - useful));
    rank.setCalls(operations * 3 / 2);
    rank.setOperations(operations);
    rank.setCompletions(operations);
    rank.setCollectives(operations / 100);
    rank.setSentBytes((long) (operations * 9_000 * (1 + noise(number, -4))));
    rank.setCpuNanos(nanos(seconds - queued - stopped + 0.01 * noise(number, interval)));
    rank.setRunQueueNanos(nanos(queued + 0.001 * noise(number, interval)));
    rank.setWrittenBytes(number == 0 ? (long) (progress * 400) : 4_096);
  }

  /** The same figures as {@link #count} sums, for each second of the interval. */
  private static RankSeconds latestSeconds(
      LoadJob job, int firstRank, double seconds, long initLeftNanos) {
    int count = (int) Math.min(seconds, Fleet.INTERVAL_MILLIS / 1000.0);
    byte[] cells = new byte[count * RANKS_PER_NODE * Cells.BYTES];
    for (int second = 0, at = 0; second < count; second++) {
      double end = seconds - (count - 1 - second);
      double pace = job.progress(end) - job.progress(end - 1);
      double faulty = job.secondsFaulty(end) - job.secondsFaulty(end - 1);
      for (int number = firstRank;
          number < firstRank + RANKS_PER_NODE;
          number++, at += Cells.BYTES) {
        Fault own = number == job.culprit() ? job.fault() : null;
        double slower = own == Fault.SLOW_RANK || own == Fault.SHARED_CORE ? 1 + faulty : 1;
        Cells.set(
            cells,
            at + Cells.BUSY,
            slower * pace * (USEFUL_SHARE + 0.04 * noise(number, (long) (end * 1e3))));
        Cells.set(cells, at + Cells.DELAYED, own == Fault.SHARED_CORE ? faulty / 2 : 0);
        Cells.set(cells, at + Cells.OPERATIONS, pace * LammpsTables.OPERATIONS_PER_SECOND);
      }
    }
    return new RankSeconds(
        initLeftNanos + nanos(seconds), Collections.nCopies(count, 1000), ByteBuffer.wrap(cells));
  }

  private static void setPresent(RankSample rank, LoadJob job, double seconds, boolean last) {
    rank.setPhase(last ? RankPhase.EXITED : RankPhase.RUNNING);
    rank.setProcessState(last ? ProcessState.GONE : ProcessState.RUNNING);
    if (last) {
      return;
    }
    double stalled = job.secondsStalled(seconds);
    if (stalled > 0 && rank.getRank() == job.culprit()) {
      rank.setProcessState(ProcessState.STOPPED);
    } else if (stalled > 0) {
      rank.setInProgress(
          new CallInProgress(
              "MPI_Allreduce", nanos(stalled), false, null, 1L, rank.getCollectives() + 1));
    } else if (noise(rank.getRank(), (long) (seconds * 1e3)) > USEFUL_SHARE) {
      int peer = (rank.getRank() + 1) % job.ranks();
      rank.setInProgress(new CallInProgress("MPI_Wait", 40_000L, false, peer, null, null));
    }
  }

  private static LaunchPart launch(List<RankSample> ranks, boolean last) {
    var part = new LaunchPart();
    part.setArrivedNanos(ranks.get(0).getStartedNanos() - nanos(0.3));
    part.setHops(List.of());
    part.setTasks(
        ranks.stream()
            .map(rank -> new TaskStart(rank.getRank(), rank.getStartedNanos(), last))
            .toList());
    return part;
  }

  private static RunIdentity identity(LoadJob job) {
    int user = job.firstNode() % USERS;
    var identity = new RunIdentity();
    identity.setRunId(job.runId());
    identity.setUid(1000L + user);
    identity.setUser("user" + user);
    identity.setName(job.name());
    identity.setSchedulerJobId(Integer.toString(4_000_000 + job.firstNode()));
    identity.setSchedulerStepId("0");
    identity.setAccount("account" + user % 10);
    identity.setPartition("compute");
    return identity;
  }

  private static Software software(LoadJob job) {
    String name = "application" + job.firstNode() % APPLICATIONS;
    return new Software(
        List.of(new Executable(name, "/opt/applications/bin/" + name, "5f1c09aa41d7e3b2")),
        MpiFamily.OPEN_MPI_4,
        "Open MPI v4.1.4, package: Debian OpenMPI, ident: 4.1.4, repo rev: v4.1.4, May 26, 2022",
        Launcher.SRUN,
        Map.of("OMP_NUM_THREADS", "1", "OMPI_MCA_pml", "ucx", "UCX_TLS", "rc,sm,self"));
  }

  private static NodeFacts facts(Fleet.Node node, int interval) {
    long upMillis = node.bootedMillisAgo() + sinceStart(node, interval);
    var port = new FabricPort("mlx5_0/1", true, 200.0, 0L, upMillis * 1_000_000, false, false);
    return new NodeFacts(
        RANKS_PER_NODE, upMillis * 1_000_000 * RANKS_PER_NODE, 0L, 0L, upMillis, List.of(port));
  }

  private Sample envelope(Fleet.Node node, int interval, Object body) {
    long millis = sinceStart(node, interval);
    return new Sample(
        "simulated",
        Fleet.host(node.number()),
        startMillis,
        (long) interval,
        (node.bootedMillisAgo() + millis) * 1_000_000,
        startMillis + millis,
        0L,
        Fleet.INTERVAL_MILLIS,
        body);
  }

  private static long sinceStart(Fleet.Node node, int interval) {
    return (long) interval * Fleet.INTERVAL_MILLIS + node.phaseMillis();
  }

  static long nanos(double seconds) {
    return (long) (seconds * 1e9);
  }

  /** From 0 to 1, and always the same for the same arguments: the mixer of SplitMix64. */
  static double noise(long first, long second) {
    long bits = (first * 1_000_003 + second) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return (bits >>> 11) * 0x1.0p-53;
  }
}

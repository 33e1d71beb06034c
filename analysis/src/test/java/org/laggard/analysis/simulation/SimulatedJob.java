package org.laggard.analysis.simulation;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Switches;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Crew;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Fabric;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSeconds;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.schemas.Team;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.state.NodeMemory;
import org.laggard.schemas.state.RunMemory;

/** A job whose ranks compute and then receive, step after step, played through both stages. */
public final class SimulatedJob {
  private static final long START_MILLIS = 1_800_000_000_000L;

  public final List<SimulatedNode> nodes = new ArrayList<>();
  public final List<SimulatedRank> ranks = new ArrayList<>();
  public String application = "app";

  public double transferSeconds = 0.0005;
  public int bytes = 100_000;
  public Completion completion = Completion.WAIT;

  /** The standard deviation of a rank's work from one second to the next, as a fraction. */
  public double noise = 0.01;

  /**
   * With more than one, a rank waits only for those of its own crew, or of crews that have
   * partners.
   */
  public List<Crew> crews = List.of();

  /** Whether its agents tell of every second, as those of release 0.1.0 do not. */
  public boolean sendsSeconds = true;

  /** Whether each step waits for the slowest rank. */
  public boolean coupled = true;

  /** When set, a different rank is later by this much in each step. */
  public double rotatingSeconds;

  public int intervalSeconds = 1;

  /** Each node is sampled this much earlier than the one before it. */
  public int staggerSeconds;

  private final Random random = new Random(1);
  private final int ranksPerNode;
  private final Replay replay;
  private RunSnapshot latest;
  private int second;
  private int run;

  public SimulatedJob(int nodeCount, int ranksPerNode) {
    this(nodeCount, ranksPerNode, Settings.defaults());
  }

  public SimulatedJob(int nodeCount, int ranksPerNode, Settings settings) {
    this.ranksPerNode = ranksPerNode;
    replay = new Replay(settings, snapshot -> latest = snapshot);
    start(nodeCount);
  }

  public SimulatedRank rank(int rank) {
    return ranks.get(rank);
  }

  public void all(Consumer<SimulatedRank> change) {
    ranks.forEach(change);
  }

  public List<Integer> ranksOn(int node) {
    return IntStream.range(node * ranksPerNode, (node + 1) * ranksPerNode).boxed().toList();
  }

  /** Splits the ranks into teams of this size, with the keys 1, 2 and so on. */
  public void teamsOf(int size) {
    crews =
        IntStream.rangeClosed(1, ranks.size() / size)
            .mapToObj(key -> new Crew(List.of(key), List.of()))
            .toList();
    for (int i = 0; i < ranks.size(); i++) {
      rank(i).sample.setCrew(i / size);
      rank(i).sample.setTeams(List.of(new Team(0, ranks.size()), new Team(i / size + 1, size)));
    }
  }

  /** Puts so many nodes on each of the switches s0, s1 and so on. */
  public void switchesOf(int size) {
    Map<String, String> leaves = new HashMap<>();
    IntStream.range(0, nodes.size()).forEach(node -> leaves.put("n" + node, "s" + node / size));
    replay.switches = new Switches(new Fabric(leaves, Map.of()));
  }

  /** Has each team exchange messages with rank 0, so that all wait for each other. */
  public void coupleTeams() {
    crews.forEach(crew -> crew.setPartners(List.of(0)));
  }

  /** Every finding so far, resolved ones too. */
  public List<Finding> findings() {
    return report().getFindings();
  }

  public RunSnapshot snapshot() {
    return Objects.requireNonNull(latest, "The job has had no report.");
  }

  public JobReport report() {
    return snapshot().getReport();
  }

  public List<Finding> open() {
    return findings().stream().filter(finding -> finding.getResolvedAt() == null).toList();
  }

  public void run(int seconds) {
    for (int i = 0; i < seconds; i++) {
      step();
      endSecond();
    }
  }

  public void standStill(int seconds) {
    for (int i = 0; i < seconds; i++) {
      all(SimulatedRank::standStill);
      for (int node = 0; node < nodes.size(); node++) {
        if (ranksOn(node).stream().map(this::rank).allMatch(SimulatedRank::isStopped)) {
          nodes.get(node).allStoppedNanos += 1_000_000_000;
        }
      }
      endSecond();
    }
  }

  public void finish() {
    all(rank -> rank.sample.setPhase(RankPhase.EXITED));
    second++;
    nodes.forEach(node -> send(node, true));
    second += 10 * intervalSeconds;
    replay.advanceTo(nowMillis());
  }

  /** Goes on from stored state, with one memory for each node in order. */
  public void restore(RunMemory ofRun, List<NodeMemory> ofNodes) {
    Map<String, NodeMemory> byKey = new HashMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      byKey.put(application + run + "/" + nodes.get(i).host, ofNodes.get(i));
    }
    replay.restore(application + run, ofRun, byKey);
  }

  /** Finishes, and starts the same application again. */
  public void restart() {
    finish();
    start(nodes.size());
  }

  private void start(int nodeCount) {
    run++;
    nodes.clear();
    ranks.clear();
    IntStream.range(0, nodeCount).forEach(node -> nodes.add(new SimulatedNode("n" + node)));
    IntStream.range(0, nodeCount * ranksPerNode).forEach(i -> ranks.add(new SimulatedRank(i)));
  }

  private void step() {
    double[] work = new double[ranks.size()];
    double[] slowest = new double[crews.size() + 1];
    for (int i = 0; i < work.length; i++) {
      work[i] = rank(i).workSeconds * (1 + noise * random.nextGaussian()) / (1 - rank(i).delayed);
      slowest[circle(i)] = Math.max(slowest[circle(i)], work[i] + rank(i).writeSeconds);
    }
    for (int i = 0; i < work.length; i++) {
      SimulatedRank rank = rank(i);
      if (rank.standsStill) {
        rank.standStill();
        continue;
      }
      SimulatedNode node = nodes.get(i / ranksPerNode);
      double waited =
          transferSeconds + (coupled ? slowest[circle(i)] - work[i] - rank.writeSeconds : 0);
      double steps = 1 / (work[i] + rank.writeSeconds + waited + rotatingSeconds);
      double lateSteps = steps / work.length;
      double busy = steps * work[i] + lateSteps * rotatingSeconds;
      rank.step(steps, busy, completion == Completion.POLL, bytes);
      node.book(TransferKind.RECEIVE, completion, bytes, lateSteps, waited);
      node.book(
          TransferKind.RECEIVE, completion, bytes, steps - lateSteps, waited + rotatingSeconds);
      if (rank.writeSeconds > 0) {
        node.book(TransferKind.FILE_WRITE, Completion.BLOCKING, bytes, steps, rank.writeSeconds);
      }
    }
  }

  private int circle(int rank) {
    int crew = rank(rank).sample.getCrew();
    return crews.isEmpty() || !crews.get(crew).getPartners().isEmpty() ? crews.size() : crew;
  }

  private void endSecond() {
    second++;
    for (int i = 0; i < ranks.size(); i++) {
      nodes.get(i / ranksPerNode).unsent.writeBytes(rank(i).cell);
    }
    for (int i = 0; i < nodes.size(); i++) {
      if ((second + i * staggerSeconds) % intervalSeconds == 0 && !nodes.get(i).silent) {
        send(nodes.get(i), false);
      }
    }
    replay.advanceTo(nowMillis() + 999);
  }

  private void send(SimulatedNode node, boolean last) {
    var body =
        RunSample.newBuilder()
            .setIdentity(RunIdentity.newBuilder().setRunId(application + run).setUid(1000).build())
            .setSoftware(
                Software.newBuilder()
                    .setExecutables(List.of(new Executable(application, "/app", null)))
                    .build())
            .setWorldSize(ranks.size())
            .setRanks(ranksOn(nodes.indexOf(node)).stream().map(i -> rank(i).sample).toList())
            .setSeconds(sendsSeconds ? takeSeconds(node, last) : null)
            .setCrews(crews)
            .setTransfers(node.transfers())
            .setNode(node.facts(Math.max(4, ranksPerNode)))
            .setTransport(node.transport)
            .setWithinNodeBytes(node.withinNodeBytes)
            .setBetweenNodesBytes(node.betweenNodesBytes)
            .setLowestRoundTripNanos(node.roundTripNanos)
            .setPaths(node.paths)
            .setQuotaThrottledNanos(node.quotaThrottledNanos)
            .setAllStoppedNanos(node.allStoppedNanos)
            .setLast(last)
            .build();
    var sample =
        new Sample(
            "cluster",
            node.host,
            1L,
            (long) second,
            second * 1_000_000_000L,
            nowMillis(),
            node.ageMillis,
            1000 * intervalSeconds,
            body);
    replay.accept(sample, nowMillis());
  }

  private RankSeconds takeSeconds(SimulatedNode node, boolean last) {
    byte[] cells = node.unsent.toByteArray();
    node.unsent.reset();
    return new RankSeconds(
        (last ? second - 1 : second) * 1_000_000_000L,
        Collections.nCopies(cells.length / ranksPerNode / Cells.BYTES, 1000),
        ByteBuffer.wrap(cells));
  }

  private long nowMillis() {
    return START_MILLIS + 1000L * second;
  }
}

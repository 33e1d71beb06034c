package org.laggard.analysis.run;

import java.util.ArrayList;
import java.util.List;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Executable;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.Locality;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;

/**
 * A node whose ranks work steady shares of the time, and each send ten 1,000-byte messages a
 * second.
 */
record ScriptedNode(
    String host, int worldSize, int firstRank, int coresPerRank, List<Double> usefulShares) {
  static final long SECOND_NANOS = 1_000_000_000L;

  /** The broker's time when the ranks leave MPI_Init. */
  static final long START_MILLIS = 1_800_000_000_000L;

  private static final long INIT_LEFT_NANOS = 100 * SECOND_NANOS;

  static long millisAt(int second) {
    return START_MILLIS + 1000L * second;
  }

  static RunSample run(Sample sample) {
    return (RunSample) sample.getBody();
  }

  Sample running(int second) {
    return sample(second, RankPhase.RUNNING, false);
  }

  Sample ended(int second, RankPhase phase) {
    return sample(second, phase, true);
  }

  /** As the host that ran the launcher, which has exited. */
  Sample exited(int second, int exitStatus) {
    Sample sample = ended(second, RankPhase.EXITED);
    var launcher =
        LauncherProcess.newBuilder()
            .setStartedNanos(INIT_LEFT_NANOS - SECOND_NANOS)
            .setEndedNanos(sample.getMonotonicNanos())
            .setExitStatus(exitStatus);
    run(sample).setLaunch(LaunchPart.newBuilder().setLauncherBuilder(launcher).build());
    return sample;
  }

  private Sample sample(int second, RankPhase phase, boolean last) {
    long messages = 10L * second * usefulShares.size();
    long nanos = messages * 2_000;
    var run =
        RunSample.newBuilder()
            .setIdentity(RunIdentity.newBuilder().setRunId("run").setUid(1000).build())
            .setSoftware(
                Software.newBuilder()
                    .setExecutables(List.of(new Executable("app", "/app", null)))
                    .build())
            .setWorldSize(worldSize)
            .setRanks(ranks(second, phase))
            .setCalls(List.of(new CallTotal("MPI_Send", messages, 1000 * messages, nanos)))
            .setTransfers(
                List.of(
                    new TransferTotal(
                        TransferKind.SEND,
                        Completion.BLOCKING,
                        Locality.BETWEEN_NODES,
                        10,
                        messages,
                        1000 * messages,
                        nanos,
                        11,
                        List.of(messages))))
            .setBetweenNodesBytes(1000 * messages)
            .setPeers(
                List.of(
                    new PeerTraffic(
                        (firstRank + usefulShares.size()) % worldSize, messages, 1000 * messages)))
            .setNode(NodeFacts.newBuilder().setCores(64).build())
            .setLast(last)
            .build();
    return new Sample(
        "cluster",
        host,
        1L,
        (long) second,
        INIT_LEFT_NANOS + second * SECOND_NANOS,
        millisAt(second),
        0L,
        1000,
        run);
  }

  private List<RankSample> ranks(int second, RankPhase phase) {
    var ranks = new ArrayList<RankSample>();
    for (double share : usefulShares) {
      ranks.add(
          RankSample.newBuilder()
              .setRank(firstRank + ranks.size())
              .setPid(1)
              .setPhase(phase)
              .setCores(coresPerRank)
              .setStartedNanos(INIT_LEFT_NANOS - SECOND_NANOS / 2)
              .setInitEnteredNanos(INIT_LEFT_NANOS - SECOND_NANOS / 4)
              .setInitLeftNanos(INIT_LEFT_NANOS)
              .setElapsedNanos(second * SECOND_NANOS)
              .setMpiNanos(Math.round((1 - share) * second * SECOND_NANOS))
              .setCalls(10L * second)
              .setOperations(10L * second)
              .setCompletions(10L * second)
              .build());
    }
    return ranks;
  }
}

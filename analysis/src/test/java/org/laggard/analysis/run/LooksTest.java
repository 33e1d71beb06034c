package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.RunMemory;
import org.laggard.schemas.state.TimeSums;

class LooksTest {
  private static final long LOOKED = 100_000;

  private final RunMemory memory = RunAnalysis.newMemory();
  private final RunAnalysis analysis = new RunAnalysis(Settings.defaults());

  @BeforeEach
  void lookAtTwoNodesAndALaunchHost() {
    Stream.of("n1", "n2", "login").forEach(host -> hear(host, LOOKED - 500, 0));
    Looks.taken(memory, LOOKED);
  }

  @Test
  void looksAsSoonAsEveryNodeWithRanksHasSentAgain() {
    assertThat(hear("n1", LOOKED + 5000, 0)).isEqualTo(LOOKED + 12_000);
    assertThat(hear("n2", LOOKED + 5400, 0)).isEqualTo(LOOKED + 5401);
  }

  @Test
  void aRecordJustAfterALookDoesNotCountForTheNext() {
    hear("n2", LOOKED + 300, 0);

    assertThat(hear("n1", LOOKED + 9500, 0)).isEqualTo(LOOKED + 12_000);
    assertThat(hear("n2", LOOKED + 10_300, 0)).isEqualTo(LOOKED + 10_301);
  }

  @Test
  void aStoppedRankWaitsForNoOtherNode() {
    assertThat(hear("n1", LOOKED + 1000, 1)).isEqualTo(LOOKED + 2000);
  }

  /** Returns when the next look is due. */
  private long hear(String host, long millis, int stoppedRanks) {
    var digest = new NodeDigest();
    digest.setHost(host);
    digest.setSequence(millis);
    digest.setAppendMillis(millis);
    digest.setSampledMillis(millis);
    digest.setIntervalMillis(10_000);
    digest.setTotal(TimeSums.newBuilder().setRanks(host.equals("login") ? 0 : 2).build());
    digest.setSignals(NodeSignals.newBuilder().setStopped(stoppedRanks).build());
    analysis.accept(memory, digest);
    return RunAnalysis.nextTickMillis(memory, millis);
  }
}

package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;

class TotalsPropertyTest {
  private static final int SECONDS = 12;
  private static final List<ScriptedNode> NODES =
      List.of(
          new ScriptedNode("n1", 6, 0, 1, List.of(0.9, 0.9)),
          new ScriptedNode("n2", 6, 2, 1, List.of(0.9, 0.85)),
          new ScriptedNode("n3", 6, 4, 1, List.of(0.88, 0.9)));

  @Property(seed = "20261225", tries = 100)
  void totalsSurviveAnyLossRepetitionOrDelayOfRecords(@ForAll long seed) {
    var random = new Random(seed);
    var jumbled = new ArrayList<Sample>();
    for (Sample sample : inOrder()) {
      int copies = random.nextInt(3) + (ScriptedNode.run(sample).getLast() ? 1 : 0);
      jumbled.addAll(Collections.nCopies(copies, sample));
    }
    Collections.shuffle(jumbled, random);

    JobReport report = finalReport(jumbled, 1 + random.nextInt(600_000));

    JobReport expected = finalReport(inOrder(), 300);
    assertThat(report.getComplete()).isTrue();
    assertThat(report.getCalls()).isEqualTo(expected.getCalls());
    assertThat(report.getTransfers()).isEqualTo(expected.getTransfers());
    assertThat(report.getTraffic()).isEqualTo(expected.getTraffic());
    assertThat(report.getEfficiency()).isEqualTo(expected.getEfficiency());
    assertThat(report.getFindings()).isEmpty();
  }

  private static List<Sample> inOrder() {
    var samples = new ArrayList<Sample>();
    for (int second = 1; second <= SECONDS; second++) {
      for (ScriptedNode node : NODES) {
        samples.add(second < SECONDS ? node.running(second) : node.ended(second, RankPhase.EXITED));
      }
    }
    return samples;
  }

  private static JobReport finalReport(List<Sample> samples, long gapMillis) {
    var snapshots = new ArrayList<RunSnapshot>();
    var replay = new Replay(Settings.defaults(), snapshots::add);
    long nowMillis = ScriptedNode.millisAt(SECONDS);
    for (Sample sample : samples) {
      nowMillis += gapMillis;
      sample.setAgeMillis(nowMillis - sample.getWallMillis());
      replay.accept(sample, nowMillis);
    }
    replay.advanceTo(nowMillis + 10_000);
    assertThat(snapshots).extracting(RunSnapshot::getVersion).isSorted().doesNotHaveDuplicates();
    return snapshots.get(snapshots.size() - 1).getReport();
  }
}

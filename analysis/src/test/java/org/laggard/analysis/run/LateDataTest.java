package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.analysis.run.ScriptedNode.SECOND_NANOS;
import static org.laggard.analysis.run.ScriptedNode.millisAt;
import static org.laggard.analysis.run.ScriptedNode.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Hop;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.Note;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.schemas.state.NodeDigest;

/** A job of 10 s on three nodes, launched from a login node, whose records come when they can. */
class LateDataTest {
  private static final int END = 10;
  private static final int DAY = 86_400;
  private static final long LAUNCHED_NANOS = 99 * SECOND_NANOS;
  private static final long ARRIVED_NANOS = LAUNCHED_NANOS + SECOND_NANOS / 5;
  private static final List<ScriptedNode> NODES =
      List.of(
          new ScriptedNode("n1", 6, 0, 1, List.of(0.9, 0.9)),
          new ScriptedNode("n2", 6, 2, 1, List.of(0.9, 0.85)),
          new ScriptedNode("n3", 6, 4, 1, List.of(0.88, 0.9)));

  private final List<RunSnapshot> snapshots = new ArrayList<>();
  private final Map<String, NodeDigest> digests = new HashMap<>();
  private final Replay replay = new Replay(Settings.defaults(), this::keep, this::keep);

  /** As the ledger does. */
  private void keep(RunSnapshot snapshot) {
    RunSnapshot earlier = snapshots.isEmpty() ? snapshot : snapshots.get(snapshots.size() - 1);
    if (Recount.isDue(earlier, snapshot)) {
      Recount.of(earlier, snapshot, () -> List.copyOf(digests.values())).ifPresent(snapshots::add);
    } else {
      snapshots.add(snapshot);
    }
  }

  private void keep(NodeDigest digest) {
    digests.merge(
        digest.getHost(), digest, (known, next) -> Recount.supersedes(next, known) ? next : known);
  }

  private static Sample login(int second) {
    Sample sample = new ScriptedNode("login", 1, 0, 1, List.of()).running(second);
    boolean last = second == END;
    List<Hop> hops = new ArrayList<>();
    for (int node = 0; node < NODES.size(); node++) {
      hops.add(
          Hop.newBuilder()
              .setId(node)
              .setTarget(NODES.get(node).host())
              .setStartedNanos(LAUNCHED_NANOS)
              .setArrivedNanos(ARRIVED_NANOS)
              .build());
    }
    var launcher =
        new LauncherProcess(
            LAUNCHED_NANOS,
            LAUNCHED_NANOS,
            last ? sample.getMonotonicNanos() : null,
            last ? 0 : null);
    run(sample).setLaunch(LaunchPart.newBuilder().setLauncher(launcher).setHops(hops).build());
    run(sample).setSoftware(Software.newBuilder().setLauncher(Launcher.MPICH_HYDRA).build());
    run(sample).setWorldSize(null);
    run(sample).setCalls(List.of());
    run(sample).setPeers(List.of());
    run(sample).setLast(last);
    return sample;
  }

  private static Sample node(int node, int second) {
    ScriptedNode fake = NODES.get(node);
    Sample sample = second < END ? fake.running(second) : fake.ended(END, RankPhase.EXITED);
    var part = LaunchPart.newBuilder().setHopId((long) node).setArrivedNanos(ARRIVED_NANOS).build();
    part.setLauncherReports(true);
    run(sample).setLaunch(part);
    return sample;
  }

  private JobReport deliver(long second, Sample... samples) {
    long nowMillis = millisAt(0) + 1000 * second;
    for (Sample sample : samples) {
      sample.setAgeMillis(nowMillis - sample.getWallMillis());
      replay.accept(sample, nowMillis);
    }
    replay.advanceTo(nowMillis + 150_000);
    return snapshots.get(snapshots.size() - 1).getReport();
  }

  private static void assertWhole(JobReport report) {
    JobReport onTime =
        new LateDataTest().deliver(END, login(END), node(0, END), node(1, END), node(2, END));
    assertThat(report.getCoreHours().getUsed()).isGreaterThan(6.0 * END / 3600);
    assertThat(report.getComplete()).isTrue();
    assertThat(report)
        .usingRecursiveComparison()
        .ignoringFields("updatedAt", "findings")
        .withComparatorForType((a, b) -> Math.abs(a - b) < 1e-9 ? 0 : 1, Double.class)
        .isEqualTo(onTime);
  }

  @ParameterizedTest
  @ValueSource(ints = {160, 3600, 2 * DAY, 80 * DAY})
  void countsNodesThatReturnLongAfterTheirLauncherEnded(int late) {
    JobReport early = deliver(END, login(END));
    assertThat(early.getState()).isEqualTo(RunState.FINISHED);
    assertThat(early.getComplete()).isFalse();
    assertThat(early.getUnrecorded().get(0).getText()).contains("n1, n2 and n3");

    JobReport report = deliver(END + late, node(0, END), node(1, END), node(2, END));

    assertWhole(report);
    assertThat(report.getFindings()).isEmpty();
  }

  @Test
  void waitsForNodesThatSlurmStartedThoughSrunCannotNameThem() {
    Sample srun = login(END);
    run(srun).getLaunch().setHops(List.of());
    run(srun).getSoftware().setLauncher(Launcher.SRUN);
    JobReport early = deliver(END, srun);

    assertThat(early.getComplete()).isFalse();
    assertThat(early.getUnrecorded()).isNotEmpty();
    assertThat(deliver(7 * DAY, node(0, END), node(1, END), node(2, END)).getComplete()).isTrue();
  }

  @Test
  void waitsForDaemonsThatMpirunHadTheSchedulerStart() {
    Sample mpirun = login(END);
    run(mpirun).getLaunch().setHops(List.of());
    run(mpirun).getLaunch().setUsesScheduler(true);
    run(mpirun).getLaunch().setChildlessNanos(mpirun.getMonotonicNanos());
    run(mpirun).getLaunch().getLauncher().setExitStatus(1);

    JobReport early = deliver(END, mpirun);

    assertThat(early.getComplete()).isFalse();
    assertThat(early.getFindings()).isEmpty();
  }

  @Test
  void correctsAWaitWhoseEndIsToldLate() {
    Sample waiting = login(5);
    Sample ended = login(END);
    run(waiting).getLaunch().getHops().get(1).setArrivedNanos(null);
    run(ended).getLaunch().getHops().get(1).setArrivedNanos(LAUNCHED_NANOS + 7 * SECOND_NANOS);
    deliver(5, waiting);

    assertThat(deliver(3600, ended).getFindings())
        .extracting(Finding::getSummary)
        .singleElement()
        .asString()
        .startsWith("n2 held the launch up");
  }

  @Test
  void waitsForALaunchHostThatHasAnAgent() {
    JobReport early = deliver(END, node(0, END), node(1, END), node(2, END));

    assertThat(early.getComplete()).isFalse();
    assertThat(early.getUnrecorded()).extracting(Note::getText).anyMatch(t -> t.contains("launch"));
    assertWhole(deliver(7 * DAY, login(END)));
  }

  @Test
  void doesNotWaitForALaunchHostThatHasNoAgent() {
    Sample[] nodes = {node(0, END), node(1, END), node(2, END)};
    for (Sample sample : nodes) {
      run(sample).getLaunch().setLauncherReports(false);
    }

    assertThat(deliver(END, nodes).getComplete()).isTrue();
    assertWhole(deliver(3600, login(END)));
  }

  @Test
  void takesBackARunThatWasLostForAWeekAndKeepsItsFinding() {
    Sample slow = login(5);
    run(slow).getLaunch().getHops().get(1).setStartedNanos(LAUNCHED_NANOS - 4 * SECOND_NANOS);
    deliver(5, slow, node(0, 5));
    JobReport lost = deliver(DAY);
    assertThat(lost.getState()).isEqualTo(RunState.LOST);
    assertThat(lost.getFindings())
        .extracting(Finding::getKind)
        .containsExactly(FindingKind.SLOW_LAUNCH);

    Sample ended = login(END);
    run(ended).getLaunch().setHops(run(slow).getLaunch().getHops());
    JobReport report = deliver(7 * DAY, ended, node(0, END), node(1, END), node(2, END));

    assertThat(report.getState()).isEqualTo(RunState.FINISHED);
    assertThat(report.getFindings())
        .extracting(Finding::getId, Finding::getResolvedAt)
        .isEqualTo(
            lost.getFindings().stream()
                .map(old -> tuple(old.getId(), old.getResolvedAt()))
                .toList());
  }

  @Test
  void opensNoFindingForAWaitThatASpoolTellsOfAnHourLater() {
    Sample waiting = login(5);
    run(waiting).getLaunch().getHops().get(1).setArrivedNanos(null);

    assertThat(deliver(3600, waiting).getFindings()).isEmpty();
  }

  @Test
  void withdrawsAWaitForProcessesThatProveToHaveRun() {
    Sample waiting = login(5);
    Sample ended = login(END);
    run(waiting).getLaunch().setHops(List.of());
    run(ended).getLaunch().setHops(List.of());
    run(waiting).getLaunch().setChildlessNanos(waiting.getMonotonicNanos());
    replay.accept(waiting, millisAt(5));
    replay.advanceTo(millisAt(7));
    assertThat(snapshots.get(snapshots.size() - 1).getReport().getFindings()).hasSize(1);

    assertThat(deliver(END, ended).getFindings()).isEmpty();
  }

  @Test
  void doesNotLetANodeThatHasForgottenARunReplaceItsTotals() {
    JobReport before = deliver(END, login(END), node(0, END));
    Sample stray = node(0, 1);
    stray.setSequence(99);
    run(stray).getRanks().forEach(rank -> rank.setStartedNanos(stray.getMonotonicNanos()));

    assertThat(deliver(3600, stray).getCoreHours()).isEqualTo(before.getCoreHours());
  }

  @Test
  void doesNotBookAnAgentsAbsenceToRanksThatDiedInMpiInit() {
    Sample sample = NODES.get(0).ended(DAY, RankPhase.DIED);
    run(sample).setLaunch(LaunchPart.newBuilder().build());
    run(sample).getLaunch().setLastAliveNanos(ARRIVED_NANOS);
    run(sample).getRanks().forEach(rank -> rank.setInitLeftNanos(null));
    run(sample).getRanks().forEach(rank -> rank.setElapsedNanos(0));
    run(sample).getRanks().forEach(rank -> rank.setMpiNanos(0));

    JobReport report = deliver(DAY, sample);

    assertThat(report.getStartedAt().toEpochMilli()).isEqualTo(millisAt(0) - 500);
    assertThat(report.getWallSeconds()).isCloseTo(0.25, within(1e-6));
  }

  @Property(seed = "20261229", tries = 40)
  void countsEveryRecordOnceWheneverAndHoweverOftenItComes(@ForAll long seed) {
    var random = new Random(seed);
    var records = new ArrayList<Sample>();
    for (int second : new int[] {2, 6, END}) {
      for (Sample one : List.of(login(second), node(0, second), node(1, second), node(2, second))) {
        records.addAll(Collections.nCopies(random.nextInt(3) + (second == END ? 1 : 0), one));
      }
    }
    Collections.shuffle(records, random);
    int[] gaps = {151, 3600, 2 * DAY, 7 * DAY};

    var test = new LateDataTest();
    Set<String> ended = new HashSet<>();
    long second = END;
    double coreHours = 0;
    for (int i = 0; ended.size() < 4; i++) {
      Sample sample = records.get(i);
      second += gaps[random.nextInt(gaps.length)];
      JobReport report = test.deliver(second, sample);
      if (run(sample).getLast()) {
        ended.add(sample.getHost());
      }
      assertThat(report.getComplete()).isEqualTo(ended.size() == 4);
      assertThat(report.getCoreHours().getUsed()).isGreaterThan(coreHours - 1e-9);
      assertThat(report.getFindings()).isEmpty();
      coreHours = report.getCoreHours().getUsed();
    }
    for (Sample repeat : records) {
      assertWhole(test.deliver(second += 600, repeat));
    }
    test.replay.advanceTo(millisAt(0) + 1000 * (second + 2 * DAY));
    assertThat(test.replay.runsKept()).isZero();
  }
}

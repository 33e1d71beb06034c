package org.laggard.agent.run;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.FakeRank.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.agent.files.Intake;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;

class RunsTest {
  @TempDir Path directory;
  private FakeNode node;

  @BeforeEach
  void startAgent() throws IOException {
    node = new FakeNode(directory);
  }

  @AfterEach
  void stopAgent() throws IOException {
    node.close();
  }

  @Test
  void sumsTheTablesOfARunsRanks() throws IOException {
    new FakeRank("a", 1, "executable=/opt/ocean").sent(5).start(directory);
    new FakeRank("a", 0, "executable=/opt/air").sent(3).start(directory);

    RunSample run = node.next();

    assertThat(run.getRanks()).extracting(RankSample::getRank).containsExactly(0, 1);
    assertThat(run.getRanks())
        .extracting(rank -> run.getSoftware().getExecutables().get(rank.getExecutable()).getName())
        .containsExactly("air", "ocean");
    assertThat(run.getCalls()).containsExactly(new CallTotal("MPI_Send", 8L, 8000L, 8_000_000L));
    assertThat(run.getPeers()).containsExactly(new PeerTraffic(7, 8L, 8000L));
    assertThat(run.getBetweenNodesBytes()).isEqualTo(8000);
    assertThat(run.getTransfers().get(0).getFirstBucket()).isEqualTo(20);
    assertThat(run.getTransfers().get(0).getHistogram()).containsExactly(8L);
    assertThat(node.heartbeat().getRanks()).isEqualTo(2);
    assertThat(node.sent).extracting(Sample::getSequence).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void derivesTheSameRunIdOnEveryNodeOfOneClusterOnly(@TempDir Path peer, @TempDir Path foreign)
      throws IOException {
    for (Path each : List.of(directory, peer, foreign)) {
      new FakeRank("slurm-7-0-0", 0).start(each);
    }
    try (var sameCluster = new FakeNode(peer);
        var otherCluster = new FakeNode(foreign, "other")) {
      assertThat(node.next().getIdentity().getRunId())
          .isEqualTo(sameCluster.next().getIdentity().getRunId())
          .isNotEqualTo(otherCluster.next().getIdentity().getRunId());
    }
  }

  @Test
  void countsACallInProgressAsMpiTime() throws IOException {
    new FakeRank("a", 0).sent(1000).blockedSince(96, 1).start(directory);

    RankSample rank = node.next().getRanks().get(0);

    assertThat(rank.getElapsedNanos()).isEqualTo(10 * SECOND);
    assertThat(rank.getMpiNanos()).isEqualTo(5 * SECOND);
    assertThat(rank.getInProgress().getCall()).isEqualTo("MPI_Send");
    assertThat(rank.getInProgress().getElapsedNanos()).isEqualTo(4 * SECOND);
    assertThat(rank.getInProgress().getPeer()).isEqualTo(1);
  }

  @Test
  void countsMpiFinalizeAsACallUntilItReturns() throws IOException {
    FakeRank rank = new FakeRank("a", 0).sent(1000).inFinalizeSince(93).start(directory);

    RankSample hung = node.next().getRanks().get(0);
    node.clock.advance(Duration.ofSeconds(30));
    rank.leftFinalizeAt(105).save();
    RankSample done = node.next().getRanks().get(0);

    assertThat(hung.getElapsedNanos()).isEqualTo(10 * SECOND);
    assertThat(hung.getMpiNanos()).isEqualTo(8 * SECOND);
    assertThat(hung.getInProgress().getCall()).isEqualTo("MPI_Finalize");
    assertThat(hung.getInProgress().getElapsedNanos()).isEqualTo(7 * SECOND);
    assertThat(done.getElapsedNanos()).isEqualTo(15 * SECOND);
    assertThat(done.getMpiNanos()).isEqualTo(13 * SECOND);
    assertThat(done.getInProgress()).isNull();
  }

  @Test
  void showsAnotherThreadsFileCallButNotAHelperThatIsParked() throws IOException {
    new FakeRank("a", 0).sent(5).otherThreadIn("MPI_File_write", 92).start(directory);
    new FakeRank("a", 1).sent(5).otherThreadIn("MPI_Recv", 92).start(directory);

    List<RankSample> ranks = node.next().getRanks();

    assertThat(ranks.get(0).getInProgress().getCall()).isEqualTo("MPI_File_write");
    assertThat(ranks.get(0).getInProgress().getElapsedNanos()).isEqualTo(8 * SECOND);
    assertThat(ranks.get(1).getInProgress()).isNull();
  }

  @Test
  void showsAPollingLoopOnlyWhileItStillPolls() throws IOException {
    new FakeRank("a", 0).sent(1).polled(93, 100).start(directory);

    assertThat(node.next().getRanks().get(0).getInProgress())
        .matches(call -> call.getPolling() && call.getElapsedNanos() == 7 * SECOND);
    node.clock.advance(Duration.ofSeconds(1));
    assertThat(node.next().getRanks().get(0).getInProgress()).isNull();
  }

  @Test
  void stopsTheClockOfAKilledRankAtItsLastSignOfLife() throws IOException {
    FakeRank rank = new FakeRank("a", 0).sent(1000).blockedSince(96, 1).start(directory);
    node.next();
    rank.exit();
    node.clock.advance(Duration.ofHours(1));

    RankSample killed = node.next(RunSample::getLast).getRanks().get(0);

    assertThat(killed.getPhase()).isEqualTo(RankPhase.DIED);
    assertThat(killed.getElapsedNanos()).isEqualTo(10 * SECOND);
    assertThat(killed.getMpiNanos()).isEqualTo(5 * SECOND);
    assertThat(killed.getInProgress()).isNull();
  }

  @Test
  void reportsAJobShorterThanTheIntervalWholeWithoutWaitingForIt() throws IOException {
    node.step(true);
    new FakeRank("a", 0).sent(3).finalizedAt(91).start(directory).exit();
    new FakeRank("a", 1).sent(4).finalizedAt(91).start(directory).exit();

    node.stepUntil(false, () -> node.rankFiles().isEmpty());

    assertThat(node.runs()).singleElement().matches(RunSample::getLast);
    assertThat(sends(node.runs().get(0))).isEqualTo(7);
    assertThat(node.runs().get(0).getRanks())
        .isNotEmpty()
        .allMatch(rank -> rank.getPhase() == RankPhase.EXITED);
  }

  @Test
  void sendsNothingBetweenIntervalsForARunThatGoesOn() throws IOException {
    new FakeRank("a", 0).start(directory);
    node.next();
    node.sent.clear();

    node.step(false);

    assertThat(node.sent).isEmpty();
  }

  @Test
  void keepsEndedRanksInTheTotalsAcrossARestart() throws IOException {
    FakeRank early = new FakeRank("a", 0).sent(3).start(directory);
    new FakeRank("a", 1).sent(4).start(directory);
    node.next();
    early.exit();
    node.next();
    node.clock.advance(Duration.ofSeconds(30));

    node.restart();
    RunSample run = node.next();

    assertThat(sends(run)).isEqualTo(7);
    assertThat(run.getLast()).isFalse();
    assertThat(run.getRanks())
        .extracting(RankSample::getElapsedNanos)
        .containsExactly(10 * SECOND, 40 * SECOND);
  }

  @Test
  void deletesFilesOnlyOnceTheLastRecordIsSafe() throws IOException {
    node.answer = new CompletableFuture<>();
    new FakeRank("a", 0).finalizedAt(91).start(directory).exit();
    node.next(RunSample::getLast);
    node.step(true);
    assertThat(node.rankFiles()).hasSize(1);

    node.answer.complete(true);
    node.step(true);

    assertThat(node.rankFiles()).isEmpty();
    assertThat(node.runs()).hasSize(1);
  }

  @Test
  void repeatsADroppedLastRecordAndShowsTheLossEvenAfterARestart() throws IOException {
    node.answer = completedFuture(false);
    new FakeRank("a", 0).sent(3).finalizedAt(91).start(directory).exit();
    node.next();
    node.next();
    node.answer = completedFuture(true);

    node.restart();
    RunSample run = node.next(RunSample::getLast);

    assertThat(sends(run)).isEqualTo(3);
    assertThat(run.getGaps()).containsExactly(new Gap(GapReason.SPOOL_FULL, 2L));
  }

  @Test
  void addsFilesThatTurnUpAfterTheLastRecordToTheEarlierTotals() throws IOException {
    new FakeRank("a", 0).sent(3).finalizedAt(91).start(directory).exit();
    node.stepUntil(true, () -> node.rankFiles().isEmpty());
    node.restart();
    node.clock.advance(Duration.ofHours(5));
    node.step(true);

    new FakeRank("a", 0).sent(10).finalizedAt(92).start(directory).exit();
    new FakeRank("a", 1).sent(4).finalizedAt(92).start(directory).exit();
    RunSample run = node.next(RunSample::getLast);

    assertThat(sends(run)).isEqualTo(17);
    assertThat(run.getTransfers().get(0).getHistogram()).containsExactly(17L);
    assertThat(run.getRanks()).extracting(RankSample::getCalls).containsExactly(13L, 4L);
    assertThat(run.getRanks())
        .extracting(RankSample::getElapsedNanos)
        .containsExactly(3 * SECOND, 2 * SECOND);
  }

  @Test
  void sendsNoPartialTotalsAfterACrashAmongTheDeletions(@TempDir Path aside) throws IOException {
    node.answer = new CompletableFuture<>();
    new FakeRank("a", 0).sent(3).finalizedAt(91).start(directory).exit();
    Path survivor = new FakeRank("a", 1).sent(4).finalizedAt(91).start(directory).exit().path();
    node.next(RunSample::getLast);
    Files.move(survivor, aside.resolve("survivor"));
    node.answer.complete(true);

    node.restart();
    Files.move(aside.resolve("survivor"), survivor);
    node.stepUntil(true, () -> node.rankFiles().isEmpty());

    assertThat(node.runs()).isEmpty();
  }

  @Test
  void keepsRunsWholeInABacklogOfMoreFilesAndRunsThanItMayOpen() throws IOException {
    int runs = 2 * Runs.MAX_RUNS_PER_USER;
    int tasks = Intake.MAX_FILES_PER_USER / Runs.MAX_RUNS_PER_USER + 4;
    for (int file = 0; file < runs * tasks; file++) {
      String mark =
          "laggard-launch=1 role=task started=5 run=%d rank=%d "
              .formatted(file % runs, file / runs);
      String name = "%d.%d-%x.launch".formatted(file, OwnUser.uid(), file % runs);
      Files.writeString(directory.resolve(name), mark.replace(' ', '\0'));
    }

    node.stepUntil(false, () -> directory.toFile().list().length == 1);

    var latest = new HashMap<String, RunSample>();
    node.runs().forEach(run -> latest.put(run.getIdentity().getRunId(), run));
    assertThat(latest.values().stream().map(run -> run.getLaunch().getTasks().size()))
        .hasSize(runs)
        .containsOnly(tasks);
  }

  @Test
  void forgetsAnEndedRunInTime() throws IOException {
    new FakeRank("a", 0).sent(3).finalizedAt(91).start(directory).exit();
    node.stepUntil(true, () -> node.rankFiles().isEmpty());

    node.clock.advance(Memos.KEPT_FOR);
    node.step(true);

    try (var left = Files.walk(directory)) {
      assertThat(left.filter(Files::isRegularFile)).allMatch(file -> file.endsWith("status"));
    }
  }

  @Test
  void reportsALaunchThatHasNoRanks() throws IOException {
    Files.writeString(
        directory.resolve("x.launch"),
        String.join(
            "\0",
            "laggard-launch=1",
            "role=task",
            "started=5",
            "run=a",
            "rank=0",
            "name=hi",
            "executable=/bin/hostname",
            ""));

    RunSample run = node.next(RunSample::getLast);

    assertThat(run.getRanks()).isEmpty();
    assertThat(run.getWorldSize()).isNull();
    assertThat(run.getIdentity().getName()).isEqualTo("hi");
    assertThat(run.getLaunch().getTasks()).hasSize(1);
    assertThat(run.getSoftware().getExecutables())
        .extracting(Executable::getName)
        .containsExactly("hostname");
  }

  @Test
  void takesUpALauncherThatStartsAfterItsScriptHasEnded() throws IOException {
    String mark = "laggard-launch=1 run=a ";
    Files.writeString(
        directory.resolve("x.launch"), (mark + "role=command started=5 ").replace(' ', '\0'));
    node.next(RunSample::getLast);
    node.stepUntil(false, () -> !Files.exists(directory.resolve("x.launch")));

    Files.writeString(
        directory.resolve("y.launch"),
        (mark + "role=launcher started=7 ended=9 status=3 ").replace(' ', '\0'));

    assertThat(node.next(RunSample::getLast).getLaunch().getLauncher())
        .isEqualTo(new LauncherProcess(5L, 7L, 9L, 3));
  }

  @Test
  void showsRanksOfAnUnknownMpiAsAGapAndNotAsIdle() throws IOException {
    new FakeRank("a", 0).phase(FakeRank.IN_INIT).gaps(1 << 1).start(directory);

    RunSample run = node.next();

    assertThat(run.getRanks()).isEmpty();
    assertThat(run.getGaps()).containsExactly(new Gap(GapReason.UNKNOWN_MPI, 1L));
  }

  @Test
  void makesTheDirectoryAgainWhenACleanerRemovesIt() throws IOException {
    node.step(true);
    try (var files = Files.walk(directory)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }

    node.step(true);
    new FakeRank("a", 0).start(directory);

    assertThat(node.next().getRanks()).hasSize(1);
  }

  private static long sends(RunSample run) {
    return run.getCalls().get(0).getCount();
  }
}

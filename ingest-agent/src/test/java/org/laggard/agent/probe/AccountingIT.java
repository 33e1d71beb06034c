package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.laggard.agent.probe.TestPrograms.assertCountedExactly;
import static org.laggard.agent.probe.TestPrograms.build;
import static org.laggard.schemas.Completion.BLOCKING;
import static org.laggard.schemas.Completion.POLL;
import static org.laggard.schemas.Completion.WAIT;
import static org.laggard.schemas.Locality.BETWEEN_NODES;
import static org.laggard.schemas.Locality.WITHIN_NODE;
import static org.laggard.schemas.TransferKind.RECEIVE;
import static org.laggard.schemas.TransferKind.SEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbeFiles;
import org.laggard.agent.support.ProbedJob;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.Crew;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TransferTotal;

/** What the probe makes of calls: where messages went, who waits for whom, and what is waiting. */
class AccountingIT {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private ProbedJob job;

  @BeforeEach
  void makeJob(@TempDir Path directory) throws IOException {
    job = ProbedJob.in(directory);
  }

  /** To the probe, a node is the ranks that share a directory. */
  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH"})
  void tellsTrafficWithinNodesFromTrafficBetweenThem(Mpi mpi) throws IOException {
    Path first = Files.createDirectory(job.probeDirectory().resolve("0"));
    Files.createDirectory(job.probeDirectory().resolve("1"));
    String onTwoNodes =
        "export LAGGARD_DIR=$LAGGARD_DIR/$((${PMI_RANK:-$OMPI_COMM_WORLD_RANK} / 2))"
            + " MPI_LOCALNRANKS=2 OMPI_COMM_WORLD_LOCAL_SIZE=2; exec \"$@\"";

    job.launcher(mpi, 4)
        .args("sh", "-c", onTwoNodes, "sh", "env", "LD_PRELOAD=" + job.probe())
        .args(build(mpi, "conduct.c"), "crosses_nodes")
        .run()
        .orThrow();

    RunSample node = ProbeFiles.read(first).get(0);
    assertThat(node.getWithinNodeBytes()).isEqualTo(200);
    assertThat(node.getBetweenNodesBytes()).isEqualTo(2000);
    assertThat(node.getPeers())
        .containsExactlyInAnyOrder(new PeerTraffic(2, 2L, 1000L), new PeerTraffic(3, 2L, 1000L));
    assertThat(node.getTransfers())
        .extracting("kind", "completion", "locality", "sizeClass", "count", "bytes")
        .containsExactlyInAnyOrder(
            tuple(SEND, BLOCKING, WITHIN_NODE, 7, 2L, 200L),
            tuple(RECEIVE, WAIT, WITHIN_NODE, 7, 2L, 200L),
            tuple(SEND, BLOCKING, BETWEEN_NODES, 10, 2L, 2000L),
            tuple(RECEIVE, BLOCKING, BETWEEN_NODES, 10, 2L, 2000L),
            tuple(SEND, BLOCKING, BETWEEN_NODES, 0, 2L, 0L),
            tuple(RECEIVE, BLOCKING, BETWEEN_NODES, 0, 2L, 0L));
  }

  @Test
  void showsWhatEachRankIsWaitingFor() throws Exception {
    Path program = build(Mpi.OPEN_MPI_4, "conduct.c");
    try (var running = job.probed(Mpi.OPEN_MPI_4, 5).args(program, "is_held_up").start()) {
      List<RankSample> ranks = awaitRanks(AccountingIT::fourAreWaiting);

      List<CallInProgress> calls = ranks.stream().map(RankSample::getInProgress).toList();
      assertThat(calls.subList(0, 4))
          .extracting("call", "polling", "peer", "collectiveSequence")
          .containsExactly(
              tuple("MPI_Recv", false, 4, null),
              tuple("MPI_Iprobe", true, 4, null),
              tuple("MPI_Barrier", false, null, 2L),
              tuple("MPI_Barrier", false, null, 2L));
      assertThat(calls.get(2).getCommunicator()).isEqualTo(calls.get(3).getCommunicator());
      assertThat(ranks.get(0).getMpiNanos()).isGreaterThanOrEqualTo(calls.get(0).getElapsedNanos());
      Files.createFile(job.directory().resolve("go"));
      running.await(LIMIT).orThrow();
    }
  }

  private static boolean fourAreWaiting(List<RankSample> ranks) {
    return ranks.size() == 5
        && ranks.get(4).getCollectives() == 2
        && ranks.subList(0, 4).stream()
            .allMatch(rank -> rank.getCollectives() == 2 && rank.getInProgress() != null)
        && ranks.get(1).getInProgress().getPolling();
  }

  @ParameterizedTest
  @EnumSource
  void showsARankThatIsStuckInInit(Mpi mpi) throws Exception {
    String firstIsLate =
        "until [ ${PMI_RANK:-$OMPI_COMM_WORLD_RANK} = 1 ] || [ -e go ]; do sleep 0.05; done;"
            + " exec \"$@\"";
    Command command =
        job.launcher(mpi, 2)
            .args("sh", "-c", firstIsLate, "sh", "env", "LD_PRELOAD=" + job.probe())
            .args(build(mpi, "conduct.c"), "ordinary");
    try (var running = command.start()) {
      assertThat(awaitRanks(ranks -> !ranks.isEmpty()))
          .extracting(RankSample::getRank, RankSample::getPhase)
          .containsExactly(tuple(1, RankPhase.IN_INIT));
      Files.createFile(job.directory().resolve("go"));
      running.await(LIMIT).orThrow();
    }
  }

  @ParameterizedTest
  @CsvSource({"spins, true", "naps, true", "works, false"})
  void countsALoopOfTestsAsWaitingUnlessItWorks(String scenario, boolean waits) throws IOException {
    job.probed(Mpi.MPICH, 2).args(build(Mpi.MPICH, "conduct.c"), scenario).run().orThrow();

    RunSample sample = job.sample();
    assertCountedExactly(job, sample);
    RankSample rank = sample.getRanks().get(0);
    assertThat(rank.getPollingNanos() > rank.getElapsedNanos() / 2).as("%s", rank).isEqualTo(waits);
    assertThat(rank.getMpiNanos()).isGreaterThanOrEqualTo(rank.getPollingNanos());
    assertThat(sample.getTransfers())
        .filteredOn(transfer -> transfer.getCompletion() == POLL)
        .extracting(TransferTotal::getBytes, row -> row.getNanos() >= rank.getPollingNanos())
        .containsExactly(tuple(8L, true));
  }

  @Test
  void countsLongSleepsBetweenTestsAsWaitingOnceTheyGoOn() throws Exception {
    Path program = build(Mpi.MPICH, "conduct.c");
    try (var running = job.probed(Mpi.MPICH, 2).args(program, "dozes").start()) {
      RankSample rank =
          awaitRanks(ranks -> !ranks.isEmpty() && ranks.get(0).getMpiNanos() > 1_000_000_000)
              .get(0);

      assertThat(rank.getFailedPolls()).isPositive();
      assertThat(rank.getPollingNanos()).isLessThan(rank.getMpiNanos() / 2);
      Files.createFile(job.directory().resolve("go"));
      running.await(LIMIT).orThrow();
    }
  }

  @Test
  void takesAFewLongSleepsBetweenTestsForWork() throws IOException {
    job.probed(Mpi.MPICH, 2).args(build(Mpi.MPICH, "conduct.c"), "dozes_briefly").run().orThrow();

    RankSample rank = job.sample().getRanks().get(0);
    assertThat(rank.getMpiNanos()).isLessThan(rank.getElapsedNanos() / 2);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH"})
  void tellsWhoWorksWithWhomAndWhoBelongsToACollective(Mpi mpi) throws Exception {
    try (var running = job.probed(mpi, 5).args(build(mpi, "conduct.c"), "works_in_teams").start()) {
      awaitRanks(
          ranks ->
              ranks.size() == 5
                  && ranks.get(2).getCollectives() == 2
                  && ranks.get(2).getInProgress() != null
                  && ranks.get(4).getCompletions() == 3);
      RunSample run = job.sample();

      assertThat(run.getRanks()).extracting(RankSample::getCrew).containsExactly(0, 0, 1, 1, 2);
      assertThat(run.getCrews())
          .extracting(Crew::getPartners)
          .containsExactly(List.of(4), List.of(), List.of(0));
      int key = (int) (run.getRanks().get(2).getInProgress().getCommunicator() >>> Integer.SIZE);
      assertThat(run.getCrews().get(1).getTeams()).containsExactly(key);
      assertThat(run.getCrews().get(0).getTeams()).singleElement().isNotEqualTo(key);
      Files.createFile(job.directory().resolve("go"));
      running.await(LIMIT).orThrow();
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsTwoLaunchesApart(Mpi mpi) throws IOException {
    for (int launch = 0; launch < 2; launch++) {
      job.probed(mpi, 2).args(build(mpi, "conduct.c"), "ordinary").run().orThrow();
    }

    assertThat(job.samples()).extracting(run -> run.getRanks().size()).containsExactly(2, 2);
  }

  private List<RankSample> awaitRanks(Predicate<List<RankSample>> wanted) throws Exception {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (true) {
      List<RankSample> ranks =
          job.samples().stream().flatMap(run -> run.getRanks().stream()).toList();
      if (wanted.test(ranks)) {
        return ranks;
      }
      assertThat(deadline - System.nanoTime()).as("time left, with %s", ranks).isPositive();
      Thread.sleep(50);
    }
  }
}

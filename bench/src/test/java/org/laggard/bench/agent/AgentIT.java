package org.laggard.bench.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.laggard.bench.agent.TestNode.SENDRECVS_AT_START;
import static org.laggard.bench.agent.TestNode.firstAllowedCpu;
import static org.laggard.bench.agent.TestNode.isNamed;
import static org.laggard.bench.agent.TestNode.sendrecvs;
import static org.laggard.bench.agent.TestNode.until;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.agent.SampleReader.Arrival;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;

/** A real agent between real ranks and a real broker. */
class AgentIT {
  private static final String COMPLAINT = "Cannot send to Kafka at ";

  private final InetSocketAddress listen = Ports.free();
  private final String address = Ports.text(listen);
  @TempDir Path folder;

  @Test
  void deliversAJobThatEndedDuringAnOutageAfterBeingKilled() throws IOException {
    var node = new TestNode(folder);
    try (Command.Running agent = node.agent(address).start()) {
      until(() -> agent.err().contains(COMPLAINT));
      node.job("spooled", 2).run().orThrow();
      until(() -> !node.hasFilesOfJobs());

      assertThat(agent.err().lines().filter(line -> !line.contains("INFO")))
          .singleElement()
          .asString()
          .endsWith(
              COMPLAINT + address + ", as it does not answer; spooling records until it works.");
      assertThat(node.laggard("doctor").run())
          .matches(doctor -> doctor.status() == 1 && doctor.out().contains("FAIL  broker"));
    }

    try (EmbeddedBroker broker = startBroker();
        Command.Running agent = node.agent(address).start();
        var samples = new SampleReader(broker.address())) {
      RunSample run = samples.awaitRun(RunSample::getLast);
      Sample first = samples.arrivals().get(0).sample();
      samples.await(sample -> sample.getAgentStartMillis() > first.getAgentStartMillis());

      assertThat(sendrecvs(run)).isEqualTo(2 * (SENDRECVS_AT_START + 2));
      assertThat(run.getRanks()).extracting(RankSample::getPhase).containsOnly(RankPhase.EXITED);
      assertThat(run.getLaunch().getLauncher().getExitStatus()).isZero();
      assertThat(run.getGaps()).isEmpty();
      assertInOrderAndTrulyAged(samples.arrivals());

      agent.process().destroy();
      samples.await(sample -> sample.getBody() instanceof Heartbeat beat && beat.getLeaving());
    }
  }

  @Test
  void addsWhatTheKernelKnowsAndIsFoundByTheDoctor() throws IOException {
    var node = new TestNode(folder);
    try (EmbeddedBroker broker = startBroker();
        Command.Running agent = node.agent(address).start();
        var samples = new SampleReader(broker.address());
        Command.Running job =
            node.job("watched", 600, "taskset", "-c", firstAllowedCpu()).start()) {
      RankSample rank =
          samples.awaitRun(run -> sendrecvs(run) > 2 * SENDRECVS_AT_START).getRanks().get(1);
      assertThat(rank.getAllowedCpus()).isEqualTo(firstAllowedCpu());
      assertThat(rank.getCoreShare()).isEqualTo(0.5);
      assertThat(List.of(rank.getCpuNanos(), rank.getRunQueueNanos(), rank.getWrittenBytes()))
          .allMatch(n -> n >= 0);

      assertThat(job.process().descendants().map(ProcessHandle::pid))
          .contains((long) rank.getPid());
      Command.of("sh", "-c", "kill -STOP " + rank.getPid()).run().orThrow();
      samples.awaitRun(AgentIT::showsRankZeroWaitingForAStoppedRankOne);

      assertThat(node.laggard("doctor").run().orThrow().out())
          .contains("Process " + agent.process().pid(), "Kafka at " + address + " takes", "agrees");
      assertThat(node.agent(address).run().err())
          .isEqualTo("Another laggard agent is already using " + node.directory() + ".\n");
    }
  }

  @Test
  void keepsTotalsOnAFullDiskAndIsNotHeldUpByAnotherUsersLease() throws IOException {
    assumeTrue(OwnUser.uid() == 0, "only root can mount a small disk and be another user");
    var node = new TestNode(folder);
    Files.setAttribute(folder, "unix:mode", 0755);
    Files.setAttribute(Files.createDirectory(node.directory()), "unix:mode", 01777);
    String fill =
        "mount -t tmpfs -o size=4k full \"$0\" && head -c 4096 /dev/zero >\"$0/fill\" && exec \"$@\"";
    Command onFullDisk =
        Command.of("unshare", "--mount", "sh", "-c", fill, Files.createDirectory(node.data()))
            .wrapping(node.agent(address));
    try (Command.Running agent = onFullDisk.start();
        Command.Running lease = holdLease(node).start()) {
      until(() -> lease.out().contains("leased") && agent.err().contains("No space left"));
      node.job("kept", 1).run().orThrow();

      try (EmbeddedBroker broker = startBroker();
          var samples = new SampleReader(broker.address())) {
        RunSample run = samples.awaitRun(sample -> isNamed(sample, "kept") && sample.getLast());

        assertThat(sendrecvs(run)).isEqualTo(2 * (SENDRECVS_AT_START + 1));
        samples.await(
            sample -> sample.getBody() instanceof Heartbeat beat && beat.getDroppedRecords() > 0);
        assertThat(run.getGaps()).allMatch(gap -> gap.getReason() == GapReason.SPOOL_FULL);
      }
    }
  }

  private Command holdLease(TestNode node) {
    Path program = folder.resolve("hold_lease");
    Path source = Checkout.path("bench/src/test/c/agent/hold_lease.c");
    Command.of("gcc", "-Wall", "-Wextra", "-Werror", source, "-o", program).run().orThrow();
    return Command.of("setpriv", "--reuid=54321", "--regid=54321", "--clear-groups", program)
        .args(node.directory().resolve("leased.tmp"), node.directory().resolve("leased.rank"));
  }

  private EmbeddedBroker startBroker() throws IOException {
    EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), listen);
    TopicSetup.ensure(KafkaSettings.plain(broker.address()));
    return broker;
  }

  /** A send that timed out may be repeated, so only first arrivals must be in order. */
  private static void assertInOrderAndTrulyAged(List<Arrival> arrivals) {
    assertThat(
            arrivals.stream()
                .map(a -> List.of(a.sample().getAgentStartMillis(), a.sample().getSequence()))
                .distinct())
        .isSortedAccordingTo(
            Comparator.<List<Long>, Long>comparing(id -> id.get(0)).thenComparing(id -> id.get(1)));
    Arrival oldest = arrivals.get(0);
    long waitedMillis = oldest.appendedMillis() - oldest.sample().getWallMillis();
    assertThat(oldest.sample().getAgeMillis())
        .isBetween(Math.max(2000, waitedMillis - 5000), waitedMillis + 100);
  }

  private static boolean showsRankZeroWaitingForAStoppedRankOne(RunSample run) {
    return run.getRanks().size() == 2
        && run.getRanks().get(1).getProcessState() == ProcessState.STOPPED
        && run.getRanks().get(1).getStoppedNanos() > Duration.ofSeconds(1).toNanos()
        && run.getAllStoppedNanos() == 0
        && run.getRanks().get(0).getInProgress() != null
        && run.getRanks().get(0).getInProgress().getElapsedNanos()
            > Duration.ofSeconds(1).toNanos();
  }
}

package org.laggard.bench.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.laggard.bench.launch.LaunchReports.onlyFinding;
import static org.laggard.bench.launch.LaunchReports.startupFindings;
import static org.laggard.bench.launch.LaunchReports.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.support.Stack;

/** Real launchers across twenty nodes, through the whole pipeline, with the default thresholds. */
class StartupIT {
  static final List<Mpi> LAUNCHERS =
      List.of(Mpi.OPEN_MPI_4, Mpi.OPEN_MPI_5, Mpi.MPICH, Mpi.INTEL_MPI);

  /** Open MPI 5 can miss the end of a process that ends at once, and then waits for ever. */
  private static final Object[] BRIEF_PROGRAM = {"sleep", 0.2};

  private static final String SKEWED = "n2";
  private static final Map<Mpi, Path> PROGRAMS = new EnumMap<>(Mpi.class);

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Stack stack;

  @BeforeAll
  static void start() {
    assumeTrue(TestCluster.isPossible(), "needs root");
    assumeTrue(LAUNCHERS.stream().allMatch(Mpi::isInstalled), "needs micromamba");
    for (Mpi mpi : LAUNCHERS) {
      Path source = Checkout.path("bench/src/test/c/launch/late_rank.c");
      PROGRAMS.put(mpi, mpi.compile(source, folder.resolve("late-" + mpi)));
    }
    cluster = TestCluster.start(21);
    stack = Stack.startOn(cluster.bridgeAddress(), folder);
    startSkewedAgent();
    cluster.startAgents(stack);
  }

  private static void startSkewedAgent() {
    cluster.startAgent(SKEWED, cluster.agent(SKEWED, stack.kafka()).env("CLOCK_SKEW", "+600"));
  }

  @AfterAll
  static void stop() {
    if (stack != null) {
      stack.close();
    }
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void namesTheTwoSlowParentsOfIntelsTreeAndNotTheirChildren() {
    // From 17 hosts on, each further host makes a parent of one more: first n2, then n4, n6 and n8.
    Function<Integer, Command> hostname =
        hosts -> TestCluster.mpirun(Mpi.INTEL_MPI, computeNodes(hosts), 1).args("hostname");
    cluster.apply("slow-resolver", "n6", 5);
    cluster.apply("slow-resolver", "n8", 5);
    try {
      run("on-18", hostname.apply(18));
      run("on-20", hostname.apply(20));
      run("flat", hostname.apply(20).env("I_MPI_HYDRA_BRANCH_COUNT", 0));
    } finally {
      cluster.apply("mend", "n6");
      cluster.apply("mend", "n8");
    }

    assertThat(startupFindings(report("on-18"))).isEmpty();
    assertThat(startupFindings(report("flat"))).isEmpty();
    assertThat(stack.laggard("compare", "on-20", "flat").run().orThrow().out())
        .contains("I_MPI_HYDRA_BRANCH_COUNT");
    JsonNode finding = onlyFinding(report("on-20"), "slow_launch");
    assertThat(texts(finding.path("hosts"))).containsExactlyInAnyOrder("n6", "n8");
    assertThat(finding.path("advice").asText()).contains("I_MPI_HYDRA_BRANCH_COUNT=0");
    assertThat(report("on-20").at("/startup/timeline").valueStream())
        .filteredOn(host -> host.path("slow").asBoolean())
        .extracting(host -> host.path("parent").asText() + ">" + host.path("host").asText())
        .containsExactlyInAnyOrder("n6>n7", "n8>n9");
  }

  @Test
  void namesALeafWhoseHopIsSlow() {
    cluster.apply("slow-ssh", "n4", 6);
    try {
      LAUNCHERS.stream()
          .map(mpi -> start("hop-" + mpi, onThreeNodes(mpi).args(BRIEF_PROGRAM)))
          .toList()
          .forEach(StartupIT::finish);
    } finally {
      cluster.apply("mend", "n4");
    }

    for (Mpi mpi : LAUNCHERS) {
      assertThat(texts(onlyFinding(report("hop-" + mpi), "slow_launch").path("hosts")))
          .containsExactly("n4");
    }
  }

  @Test
  void namesAHostThatDoesNotAnswerWhileTheLaunchIsStillStuck() {
    List<Command.Running> launches;
    cluster.apply("cut", "n4");
    try {
      launches =
          LAUNCHERS.stream()
              .map(mpi -> start("stuck-" + mpi, onThreeNodes(mpi).args(BRIEF_PROGRAM)))
              .toList();
      for (Mpi mpi : LAUNCHERS) {
        JsonNode report =
            stack.awaitJson(
                "/api/jobs/stuck-" + mpi,
                job -> job.path("findings").findValuesAsText("severity").contains("critical"));
        assertThat(texts(onlyFinding(report, "slow_launch").path("hosts"))).containsExactly("n4");
        assertThat(texts(report.at("/startup/missingHosts"))).containsExactly("n4");
      }
    } finally {
      cluster.apply("mend", "n4");
    }
    launches.forEach(StartupIT::finish);
    report("stuck-" + Mpi.MPICH); // n4's agent has found the broker again
  }

  @Test
  void leavesAMistypedNameToItsOwner() throws IOException {
    // As where the resolver is slow to say that there is no such host.
    Path shell =
        Files.writeString(
            folder.resolve("slow-to-fail"), "#!/bin/sh\nssh \"$@\" || { sleep 15; exit 255; }\n");
    Files.setPosixFilePermissions(shell, PosixFilePermissions.fromString("rwx------"));
    Command launcher =
        TestCluster.mpirun(Mpi.MPICH, List.of("n2", "n3", "m4"), 1)
            .args("-launcher-exec", shell, "hostname");
    try (Command.Running launch = start("mistyped", launcher)) {
      JsonNode report =
          stack.awaitJson("/api/jobs/mistyped", job -> job.path("wallSeconds").asDouble() > 12);

      JsonNode finding = onlyFinding(report, "slow_launch");
      assertThat(texts(finding.path("hosts"))).as(launch.err()).containsExactly("m4");
      assertThat(finding.path("severity").asText()).isEqualTo("warning");
    }
  }

  @Test
  void staysQuietOnAStaticallyLinkedProgram() {
    Path program = folder.resolve("unseen");
    Command.of("gcc", "-static", "-o", program, Checkout.path("bench/src/test/c/launch/unseen.c"))
        .run()
        .orThrow();
    List<Command.Running> launches = new ArrayList<>();
    for (Mpi mpi : LAUNCHERS) {
      launches.add(start("static-" + mpi, onThreeNodes(mpi).args(program, 6)));
      launches.add(start("static-alone-" + mpi, mpi.mpirun(2).args(program, 6)));
      stack.awaitJson("/api/jobs/static-" + mpi, job -> !job.at("/startup/launchSeconds").isNull());
    }
    launches.forEach(StartupIT::finish);

    for (Mpi mpi : LAUNCHERS) {
      for (JsonNode report : List.of(report("static-" + mpi), report("static-alone-" + mpi))) {
        assertThat(startupFindings(report)).as("%s", report).isEmpty();
        assertThat(report.path("unrecorded").toString())
            .as("%s", report)
            .contains("statically linked");
      }
    }
  }

  @Test
  void waitsForNodesWhoseAgentsWereAwayAndThenCountsThem() {
    List<String> away = computeNodes(2);
    away.forEach(node -> cluster.startAgent(node, cluster.on(node, Command.of("true"))));
    try {
      run("away", TestCluster.mpirun(Mpi.MPICH, away, 1).args(PROGRAMS.get(Mpi.MPICH)));
      // A later run that completes by time alone shows that this one has had the time to.
      run("after-away", Mpi.MPICH.mpirun(1).args("true"));
      report("after-away");
      JsonNode early = stack.json("/api/jobs/away");
      assertThat(early.path("complete").asBoolean()).isFalse();
      assertThat(early.path("unrecorded").toString()).contains("n2 and n3");
    } finally {
      startSkewedAgent();
      cluster.startAgent("n3", cluster.agent("n3", stack.kafka()));
    }

    assertThat(report("away").at("/coreHours/used").asDouble()).isPositive();
    assertThat(report("away").path("perRank")).hasSize(2);
  }

  @ParameterizedTest
  @FieldSource("LAUNCHERS")
  void namesAHostThatALaunchFailedToReach(Mpi mpi) {
    cluster.apply("refuse-ssh", "n4");
    // MPICH's launcher may wait for the host for ever, so the finding is awaited and not the end.
    try (Command.Running launch = start("failed-" + mpi, onThreeNodes(mpi).args(BRIEF_PROGRAM))) {
      JsonNode finding = stack.awaitFinding("failed-" + mpi, "slow_launch");
      assertThat(texts(finding.path("hosts"))).as(launch.err()).containsExactly("n4");
      assertThat(finding.path("summary").asText()).contains("never arrived");
    } finally {
      cluster.apply("mend", "n4");
    }
  }

  @ParameterizedTest
  @FieldSource("LAUNCHERS")
  void namesTheLastRankIntoInitAndNotThoseThatWait(Mpi mpi) {
    run("late-" + mpi, onThreeNodes(mpi).args(PROGRAMS.get(mpi), 1, 4));

    JsonNode finding = onlyFinding(report("late-" + mpi), "slow_init");
    assertThat(texts(finding.path("ranks"))).containsExactly("1");
    assertThat(texts(finding.path("hosts"))).containsExactly("n3");
  }

  @Test
  void findsALaunchThatStartsNoProcess() {
    Path hosts = folder.resolve("hosts");
    Command.of("mkfifo", hosts).run().orThrow();
    // The launcher hangs as it reads its hosts.
    try (Command.Running launch = start("idle", Mpi.MPICH.mpirun(1).args("-f", hosts, "true"))) {
      assertThat(stack.awaitFinding("idle", "slow_launch").path("summary").asText())
          .as(launch.err())
          .contains("no process");
    }
  }

  @Test
  void staysQuietOnTwentyHealthyLaunchesWithOneClockTenMinutesOff() {
    int[] sizes = {1, 2, 3, 8, 20};
    for (Mpi mpi : LAUNCHERS) {
      for (int hosts : sizes) {
        // More ranks than this would spend their start-up waiting for this machine's cores.
        Object[] program = hosts <= 3 ? new Object[] {PROGRAMS.get(mpi)} : BRIEF_PROGRAM;
        run(
            "healthy-" + mpi + hosts,
            TestCluster.mpirun(mpi, computeNodes(hosts), 1).args(program));
      }
    }

    for (Mpi mpi : LAUNCHERS) {
      for (int hosts : sizes) {
        JsonNode report = report("healthy-" + mpi + hosts);
        assertThat(startupFindings(report)).isEmpty();
        assertThat(report.path("nodes").asInt()).isEqualTo(hosts);
        assertThat(report.at("/startup/launchSeconds").asDouble()).isStrictlyBetween(0.0, 300.0);
      }
    }
    assertThat(stack.json("/api/nodes").findValues("clockSkewSeconds"))
        .anyMatch(seconds -> seconds.asDouble() > 540);
  }

  /** n1 only launches. */
  private static List<String> computeNodes(int count) {
    return cluster.nodes().subList(1, count + 1);
  }

  private static Command onThreeNodes(Mpi mpi) {
    return TestCluster.mpirun(mpi, computeNodes(3), 1);
  }

  private static Command.Running start(String job, Command launcher) {
    return cluster.job(job, "n1", launcher).start();
  }

  private static void finish(Command.Running launch) {
    try (launch) {
      launch.await(Duration.ofMinutes(2)).orThrow();
    }
  }

  private static void run(String job, Command launcher) {
    finish(start(job, launcher));
  }

  private static JsonNode report(String job) {
    return stack.awaitCompleteReport(job);
  }
}

package org.laggard.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.support.Stack;

/** Real jobs that stand still: who is told, and under which cause the hours are booked. */
class StuckJobsIT {
  private static final int RANKS = 2;
  private static final double STUCK_SECONDS = 20;
  private static final Map<String, Command.Running> JOBS = new HashMap<>();

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Stack stack;

  /** The jobs run side by side, so that the tests share their waiting. */
  @BeforeAll
  static void start() throws IOException {
    // Ranks that write get five times this, which by default is five minutes.
    Path config =
        Files.writeString(
            folder.resolve("laggard.toml"), "application.write.stall.suspected_seconds = 3\n");
    cluster = TestCluster.isPossible() ? TestCluster.start(4) : null;
    String kafkaHost = cluster == null ? "127.0.0.1" : cluster.bridgeAddress();
    stack =
        Stack.startOn(
            kafkaHost, folder.resolve("stack"), "--no-prometheus", "--config", config.toString());
    Path program =
        Mpi.OPEN_MPI_4.compile(
            Checkout.path("bench/src/test/resources/faults/stuck.c"), folder.resolve("stuck"));
    for (String how : List.of("stop", "suspend", "finalize", "write", "deadlock")) {
      Path home = Files.createDirectory(folder.resolve(how));
      Path named = Files.createLink(home.resolve(how), program);
      JOBS.put(how, stack.job(how, Mpi.OPEN_MPI_4.mpirun(RANKS).args(named, how, home)).start());
    }
  }

  @AfterAll
  static void stop() {
    JOBS.values().forEach(Command.Running::close);
    stack.close();
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void aStoppedRankIsAWarningAndItsTimeAStall() throws IOException {
    assertThat(awaitWarning("stop").get("ranks")).hasToString("[1]");
    awaitBooked("stop", "stall");
    resume("stop", 1);

    assertMostlyBookedAs("stall", finish("stop"));
  }

  @Test
  void aSuspendedJobIsNeitherHealthyNorStalled() throws IOException {
    awaitBooked("suspend", "suspended");
    assertThat(stack.laggard("report", "suspend").run().orThrow().out()).startsWith("Suspended");
    resume("suspend", 0, 1);

    JsonNode report = finish("suspend");
    assertMostlyBookedAs("suspended", report);
    assertThat(report.get("findings").findValuesAsText("kind")).doesNotContain("stall");
  }

  @Test
  void aRankHungInFinalizeUsesCoreHoursAndIsNotBusy() throws IOException {
    awaitWarning("finalize");
    awaitBooked("finalize", "stall");
    Files.createFile(folder.resolve("finalize/go"));

    assertMostlyBookedAs("stall", finish("finalize"));
  }

  @Test
  void ranksAsleepInAWriteAreStalledAndTheirTimeIsFileTime() throws IOException {
    assertThat(awaitWarning("write").get("summary").asText()).contains("MPI-IO");
    awaitBooked("write", "io");
    Files.createFile(folder.resolve("write/go"));

    assertMostlyBookedAs("io", finish("write"));
  }

  @Test
  void aDeadlockIsItsOwnersWarning() {
    assertThat(awaitWarning("deadlock").get("summary").asText()).contains("deadlocked");
  }

  /** The nodes share /proc/locks, and their files have the same inode numbers. */
  @Test
  void stoppedRanksAreNotTakenForThoseOfOtherNodes() throws IOException {
    assumeTrue(cluster != null, "The test cluster needs root.");
    Command ownTmpfs = Command.of("sh", "-c", "mount -t tmpfs -o mode=1777 tmpfs $LAGGARD_DIR");
    cluster.nodes().forEach(node -> cluster.on(node, ownTmpfs).run().orThrow());
    cluster.startAgents(stack);
    Path home = Files.createDirectory(folder.resolve("spread"));
    Command launcher = TestCluster.mpirun(Mpi.OPEN_MPI_4, cluster.nodes(), 1);
    JOBS.put(
        "spread",
        cluster.job("spread", "n1", launcher.args(folder.resolve("stuck"), "stop", home)).start());

    JsonNode report =
        stack.awaitJson(
            "/api/jobs/spread",
            seen -> seen.findValues("ranks").stream().anyMatch(ranks -> ranks.size() > 1));

    assertThat(report.get("findings").findValuesAsText("summary"))
        .anyMatch(summary -> summary.startsWith("Ranks 1 and 2 on n2 and n3 have been stopped"));
  }

  private static JsonNode awaitWarning(String job) {
    JsonNode stall = stack.awaitFinding(job, "stall");
    assertThat(stall.get("severity").asText()).isEqualTo("warning");
    return stall;
  }

  private static void awaitBooked(String job, String cause) {
    stack.awaitJson("/api/jobs/" + job, report -> secondsPerRank(report, cause) > STUCK_SECONDS);
  }

  private static void resume(String job, int... ranks) throws IOException {
    Command kill = Command.of("sh", "-c", "kill -CONT \"$@\"", "sh");
    for (int rank : ranks) {
      kill.args(Files.readString(folder.resolve(job).resolve("pid." + rank)));
    }
    kill.run().orThrow();
  }

  private static JsonNode finish(String job) {
    JOBS.get(job).await(Duration.ofMinutes(2)).orThrow();
    return stack.awaitCompleteReport(job);
  }

  private static void assertMostlyBookedAs(String cause, JsonNode report) {
    double used = secondsPerRank(report, "used");
    double causes =
        report
            .get("coreHours")
            .propertyStream()
            .filter(field -> !field.getKey().equals("used"))
            .mapToDouble(field -> secondsPerRank(report, field.getKey()))
            .sum();
    assertThat(causes).isCloseTo(used, within(0.01));
    assertThat(secondsPerRank(report, cause)).isGreaterThan(0.9 * STUCK_SECONDS);
    assertThat(secondsPerRank(report, "useful")).isLessThan(STUCK_SECONDS / 2);
    assertThat(secondsPerRank(report, "communication")).isLessThan(STUCK_SECONDS / 2);
    double lost =
        report.at("/coreHours/used").asDouble() - report.at("/coreHours/useful").asDouble();
    assertThat(report.get("findings").findValues("coreHoursLost"))
        .allMatch(cost -> cost.asDouble() <= lost + 1e-9);
  }

  /** The jobs share this machine's cores, so their core-hours are scaled to the wall time. */
  private static double secondsPerRank(JsonNode report, String cause) {
    double share =
        report.at("/coreHours/" + cause).asDouble() / report.at("/coreHours/used").asDouble();
    return share * report.path("wallSeconds").asDouble();
  }
}

package org.laggard.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.alerts.monitoring.MonitoringFiles;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.support.Stack;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** From a fault in a real job to a webhook and the dashboards, with every part real. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PagingIT {
  private static final String PAGER = "laggard-pager";

  /** A busy test machine really does slow ranks, and that must not convict a node here. */
  private static final String THRESHOLDS =
      """
      straggler.ratio = 2
      imbalance.ratio = 100
      cpu_contention.share = 1
      slow_transfer.share = 1
      startup.launch_seconds = 600
      startup.init_seconds = 600
      startup.late_seconds = 600
      startup.stuck_seconds = 600
      application.stuck.stall.page_core_hours = 0.002
      """;

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Stack stack;
  private static OnCall onCall;

  private final List<Command.Running> jobs = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    cluster = TestCluster.isPossible() ? TestCluster.start(2) : null;
    String config = Files.writeString(folder.resolve("laggard.toml"), THRESHOLDS).toString();
    String kafkaHost = cluster == null ? "127.0.0.1" : cluster.bridgeAddress();
    stack =
        Stack.startOn(kafkaHost, folder.resolve("stack"), "--no-prometheus", "--config", config);
    onCall = new OnCall(stack, folder.resolve("monitoring"));
    Mpi.OPEN_MPI_4.compile(
        Checkout.path("bench/src/test/resources/faults/steady.c"), folder.resolve("steady"));
  }

  @AfterEach
  void killJobs() {
    jobs.forEach(Command.Running::close);
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : new AutoCloseable[] {onCall, stack, cluster}) {
      if (part != null) {
        part.close();
      }
    }
  }

  @Test
  @Order(1)
  void aCostlyStallPagesAndResolvesWhileASlowRankGoesToTheQuietRoute() throws IOException {
    jobs.add(stack.job("stuck", steady("stuck", Mpi.OPEN_MPI_4.mpirun(2))).start());
    jobs.add(stack.job("uneven", steady("uneven", Mpi.OPEN_MPI_4.mpirun(4))).start());
    awaitRunning("stuck", 3);
    signalRankOne("STOP", "stuck");
    awaitRunning("uneven", 15);
    Files.createFile(folder.resolve("uneven/slow.2"));

    JsonNode alert = awaitSent(PAGER, sent -> true).at("/alerts/0");
    assertThat(alert.at("/labels/alertname").asText()).isEqualTo("MpiStall");
    assertThat(alert.at("/labels/host")).isEqualTo(stack.json("/api/jobs/stuck").at("/hosts/0"));
    JsonNode text = alert.get("annotations");
    assertThat(text.get("summary").asText())
        .startsWith("Job stuck: ")
        .containsIgnoringCase("rank 1");
    assertThat(text.get("cost").asText()).isEqualTo("under 1 core-hour so far");
    assertThat(text.get("description").asText()).contains("CONT");
    assertThat(follow(text.get("link"))).contains("stuck");
    assertThat(follow(text.get("runbook_url"))).contains("<h1>MpiStall</h1>");

    signalRankOne("CONT", "stuck");
    awaitSent(PAGER, sent -> sent.get("status").asText().equals("resolved"));
    awaitSent("laggard-quiet", sent -> alertNames(sent).contains("MpiStraggler"));
    assertThat(onCall.sentTo(PAGER)).hasSize(2);
    finish("stuck", "uneven");
  }

  @Test
  @Order(2)
  void aSlowNodeUnderThreeJobsIsOnePageWhichDrainingEndsAndASlowRankZeroIsNone()
      throws IOException {
    assumeTrue(cluster != null, "The test cluster needs root.");
    cluster.startAgents(stack);
    int earlier = onCall.sentTo(PAGER).size();
    List<String> slowOnSecondNode = List.of("wrf", "gromacs", "vasp");
    String[] names = {"wrf", "gromacs", "vasp", "namd", "cp2k", "lmp"};
    for (String name : names) {
      Command launcher = TestCluster.mpirun(Mpi.OPEN_MPI_4, cluster.nodes(), 1);
      jobs.add(cluster.job(name, "n1", steady(name, launcher)).start());
    }
    List.of(names).forEach(name -> awaitRunning(name, 10));

    for (String name : names) {
      Files.createFile(
          folder.resolve(name).resolve(slowOnSecondNode.contains(name) ? "slow.1" : "slow.0"));
    }

    List.of(names).forEach(name -> stack.awaitFinding(name, "straggler"));
    JsonNode page = awaitSent(PAGER, sent -> sent.at("/groupLabels/host").asText().equals("n2"));
    assertThat(alertNames(page)).containsExactly("MpiBadNode");
    stack.awaitJson(
        onCall.alertmanager("/api/v2/alerts?active=false&filter=alertname%3DMpiStraggler"),
        inhibited -> inhibited.size() == slowOnSecondNode.size());

    Path drained = Files.writeString(folder.resolve("drained"), "n2\n");
    String token = Files.readString(stack.data().resolve("server/operator.token"));
    stack
        .laggard("nodes", "drained", drained.toString())
        .env("LAGGARD_TOKEN", token)
        .run()
        .orThrow();
    awaitSent(
        PAGER,
        sent ->
            sent.get("status").asText().equals("resolved")
                && alertNames(sent).contains("MpiBadNode"));
    assertThat(onCall.sentTo(PAGER)).hasSize(earlier + 2);
    finish(names);
  }

  @Test
  @Order(3)
  void everyPanelOfEveryDashboardHasDataFromTheseJobs() throws Exception {
    // No job can cause these two.
    NodeHeard skewed = BusyFleet.heard("skewed", Instant.now());
    skewed.setClockSkewMillis(600_000);
    for (NodeHeard heard :
        List.of(skewed, BusyFleet.heard("mute", Instant.now().minusSeconds(99)))) {
      Publisher.send(stack.ownersKafka(), Topics.NODES, Codec.encode(heard));
    }

    for (String name : MonitoringFiles.DASHBOARDS) {
      JsonNode dashboard = Stack.parse(Files.readString(folder.resolve("monitoring/" + name)));
      assertThat(dashboard.findValuesAsText("expr"))
          .hasSizeGreaterThan(8)
          .allSatisfy(this::awaitData);
    }
  }

  private void awaitData(String expression) {
    String query =
        expression.replaceAll("\\$__(rate_interval|range)", "5m").replaceAll("\\$\\w+", ".*");
    long now = Instant.now().getEpochSecond();
    URI range =
        onCall.prometheus(
            "/api/v1/query_range?step=1&start=%d&end=%d&query=%s"
                .formatted(now - 900, now + 120, URLEncoder.encode(query, UTF_8)));
    stack.awaitJson(range, answer -> !answer.at("/data/result").isEmpty());
  }

  /** A program of that name, whose ranks leave their process ids in its folder. */
  private static Command steady(String name, Command launcher) throws IOException {
    Path home = Files.createDirectory(folder.resolve(name));
    Path program = Files.createLink(home.resolve(name), folder.resolve("steady"));
    return launcher.args(
        "sh", "-c", "echo $$ > $1/pid.$OMPI_COMM_WORLD_RANK; exec $0 $1", program, home);
  }

  private static void awaitRunning(String job, int seconds) {
    stack.awaitJson(
        "/api/jobs/" + job,
        report -> report.at("/perRank/1/usefulSeconds").asDouble() > seconds * 0.8);
  }

  private static void signalRankOne(String signal, String name) throws IOException {
    String pid = Files.readString(folder.resolve(name).resolve("pid.1")).strip();
    Command.of("sh", "-c", "kill -" + signal + " $1", "sh", pid).run().orThrow();
  }

  private void finish(String... names) throws IOException {
    for (String name : names) {
      Files.createFile(folder.resolve(name).resolve("stop"));
    }
    jobs.forEach(job -> job.await(Duration.ofMinutes(2)).orThrow());
  }

  private static JsonNode awaitSent(String receiver, Predicate<JsonNode> condition) {
    List<JsonNode> sent =
        stack.await(
            "a notification to " + receiver,
            () -> onCall.sentTo(receiver),
            all -> all.stream().anyMatch(condition));
    return sent.stream().filter(condition).findFirst().orElseThrow();
  }

  private static List<String> alertNames(JsonNode notification) {
    return notification.get("alerts").findValuesAsText("alertname");
  }

  private static String follow(JsonNode link) {
    return Stack.fetch(URI.create(link.asText())).orElseThrow();
  }
}

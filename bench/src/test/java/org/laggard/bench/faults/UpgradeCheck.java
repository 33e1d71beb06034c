package org.laggard.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.site.Service;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.KafkaSettings;

/**
 * A job that starts under release 0.1.0, built from its commit, runs on while one part after
 * another is upgraded.
 */
class UpgradeCheck {
  private static final String RELEASE_COMMIT = "f47f4e7";
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @TempDir Path folder;
  private final String listen = Ports.text(Ports.free());
  private final Path current = Checkout.path("laggard");
  private TestCluster nodes;
  private String kafka;

  @Test
  void oldProbesAgentsAndSpoolsAreReadWholeByTheNewCentre() throws Exception {
    Path old = buildRelease();
    try (var cluster = TestCluster.start(2)) {
      nodes = cluster;
      kafka = Ports.text(new InetSocketAddress(nodes.bridgeAddress(), Ports.free().getPort()));
      try (Command.Running oldCentre = centre(old).start();
          var upgraded = new Service(agent(old, "n1"));
          var unusedLeftAsItIs = new Service(agent(old, "n2"))) {
        awaitJson("/api/nodes", heard -> heard.size() == 3);
        try (var job = new SteadyJob(folder, job(old, SteadyJob.NAME))) {
          awaitJson("/api/jobs/steady", SteadyJob::hasAPast);
          job.slowRankTwo();
          JsonNode before =
              SteadyJob.openStragglers(
                      awaitJson(
                          "/api/jobs/steady",
                          report -> !SteadyJob.openStragglers(report).isEmpty()))
                  .get(0);

          oldCentre.process().destroy();
          assertThat(oldCentre.hasEndedWithin(PATIENCE)).isTrue();
          runAJobIntoTheSpools(old);
          upgraded.replaceWith(agent(current, "n1"));

          try (var unusedCentre = new Service(centre(current))) {
            assertGoesOn(before);
            job.stopAndAssertUnharmed();
            job.assertExact(
                awaitJson("/api/jobs/steady", report -> report.path("complete").asBoolean()));
            JsonNode spooled =
                awaitJson("/api/jobs/spooled", report -> report.path("complete").asBoolean());
            assertThat(spooled.path("calls").findValuesAsText("count"))
                .hasSizeGreaterThanOrEqualTo(4)
                .containsOnly("4");
            assertThat(awaitJson("/api/nodes", heard -> true).toString()).contains("\"0.1.0\"");
            SteadyJob.assertOneStragglerAndNoPage(
                KafkaSettings.load(folder.resolve("up/kafka.properties")));
          }
        }
      }
    }
  }

  private void assertGoesOn(JsonNode finding) {
    Instant later = Instant.now().plusSeconds(45);
    JsonNode report =
        awaitJson(
            "/api/jobs/steady",
            seen ->
                seen.has("updatedAt")
                    && Instant.parse(seen.path("updatedAt").asText()).isAfter(later));
    assertThat(SteadyJob.openStragglers(report))
        .singleElement()
        .matches(
            after ->
                after.path("id").equals(finding.path("id"))
                    && after.path("openedAt").equals(finding.path("openedAt")));
  }

  /** It takes one step. Its files go once they are spooled, so nothing else then tells of it. */
  private void runAJobIntoTheSpools(Path laggard) throws IOException {
    Path work = Files.createDirectory(folder.resolve("spooled"));
    Files.createFile(work.resolve("stop"));
    job(laggard, "spooled").args(folder.resolve(SteadyJob.NAME), work).run().orThrow();
    Command rankFiles = Command.of("find", nodes.probeDirectory("n1") + "/", "-name", "*.rank");
    await().atMost(PATIENCE).until(() -> rankFiles.run().orThrow().out().lines().count() == 2);
  }

  private static Path buildRelease() throws IOException {
    Path checkout = Files.createDirectories(Mpi.CONDA.resolve("release-" + RELEASE_COMMIT));
    Path laggard = checkout.resolve("laggard");
    if (!Files.exists(laggard)) {
      Command.of("sh", "-c", "git archive $0 | tar -xC $1", RELEASE_COMMIT, checkout)
          .in(Checkout.path(""))
          .run()
          .orThrow();
    }
    try (Command.Running build = Command.of(laggard, "--version").start()) {
      assertThat(build.await(Duration.ofMinutes(15)).orThrow().out()).isEqualTo("laggard 0.1.0\n");
    }
    return laggard;
  }

  private Command centre(Path laggard) {
    return built(laggard, "up", "--no-prometheus", "--listen", listen, "--kafka-listen", kafka)
        .args("--data", folder.resolve("up"))
        .env("LAGGARD_DIR", folder.resolve("probes"));
  }

  private Command agent(Path laggard, String node) {
    return nodes.on(
        node,
        built(
            laggard,
            "agent",
            "--kafka",
            kafka,
            "--interval",
            "2s",
            "--data",
            folder.resolve(node)));
  }

  private Command job(Path laggard, String name) {
    return nodes.on(
        "n1",
        built(laggard, "run", "--job", name, "--")
            .wrapping(TestCluster.mpirun(Mpi.OPEN_MPI_4, nodes.nodes(), 2)));
  }

  private static Command built(Path laggard, Object... arguments) {
    return Command.of(laggard)
        .args(arguments)
        .env("LAGGARD_BUILD", "never")
        .env("SLURM_CONF", "/dev/null");
  }

  private JsonNode awaitJson(String path, Predicate<JsonNode> condition) {
    return await(path)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                Stack.fetch(URI.create("http://" + listen + path))
                    .map(Stack::parse)
                    .orElse(MissingNode.getInstance()),
            condition);
  }
}

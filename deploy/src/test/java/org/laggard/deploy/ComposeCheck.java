package org.laggard.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.site.Rights;
import org.laggard.bench.support.Stack;
import org.laggard.schemas.KafkaSettings;

/**
 * The Compose file as it is shipped, on laggard's own image and on stand-ins for the others.
 * Grafana has none.
 */
class ComposeCheck {
  private static final Duration PATIENCE = Duration.ofMinutes(4);
  private static final String KAFKA = "127.0.0.1:9092";
  private static final String ROUTES = "alertmanager:/monitoring/alertmanager/alertmanager.yml";

  @TempDir Path folder;
  private final List<JsonNode> notices = new CopyOnWriteArrayList<>();

  @AfterEach
  void takeDown() {
    compose("down", "--volumes", "--timeout", "1").run().orThrow();
  }

  @Test
  void aPlantedFaultReachesAWebhook() throws Exception {
    bringUp();
    HttpServer webhook = startWebhook();
    Path program =
        Mpi.OPEN_MPI_4.compile(
            Checkout.path("deploy/src/test/c/uneven.c"), folder.resolve("solver"));
    try (Command.Running unusedAgent =
            laggard("agent", "--kafka", KAFKA).args("--data", folder.resolve("agent")).start();
        Command.Running unusedJob =
            laggard("run", "--job", "uneven", "--")
                .wrapping(Mpi.OPEN_MPI_4.mpirun(2).args(program, 5000))
                .start()) {
      await().atMost(PATIENCE).until(() -> !notices.isEmpty());
    } finally {
      webhook.stop(0);
    }

    assertThat(notices.get(0).at("/commonLabels/alertname").asText()).isEqualTo("MpiImbalance");
    assertThat(notices.get(0).at("/commonAnnotations/summary").asText()).contains("ank 1");
    assertThat(Rights.of(KafkaSettings.plain(KAFKA)))
        .containsExactly("describe samples", "write laggard.samples");
  }

  private void bringUp() {
    podman("load", "--input", Release.artifact("laggard-[0-9]*-image.tar"));
    JsonNode services =
        Stack.parse(compose("config", "--format", "json").run().orThrow().out()).path("services");
    for (String name : List.of("kafka", "prometheus", "alertmanager")) {
      podman(
          "tag",
          "localhost/stand-in/" + name,
          "docker.io/" + services.path(name).path("image").asText());
    }
    try (Command.Running up =
        compose("up", "--detach", "--pull", "never", "prometheus", "alertmanager").start()) {
      // Without systemd, nothing runs podman's health checks.
      for (int tries = 0; tries < 60 && !up.hasEndedWithin(Duration.ofSeconds(4)); tries++) {
        Command.of("podman", "healthcheck", "run", "laggard-kafka-1").run();
      }
      up.await(Duration.ZERO).orThrow();
    }
    await()
        .atMost(PATIENCE)
        .until(() -> Stack.fetch(URI.create("http://127.0.0.1:9470/ready")).isPresent());
  }

  /** Gives it to Alertmanager as the manual says. */
  private HttpServer startWebhook() throws IOException {
    String gateway =
        podman(
                "network",
                "inspect",
                "laggard_default",
                "--format",
                "{{(index .Subnets 0).Gateway}}")
            .strip();
    HttpServer webhook = HttpServer.create(new InetSocketAddress(gateway, 0), 0);
    webhook.createContext(
        "/",
        exchange -> {
          notices.add(Stack.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.sendResponseHeaders(204, -1);
        });
    webhook.start();
    Path routes = folder.resolve("alertmanager.yml");
    compose("cp", ROUTES, routes).run().orThrow();
    String destination =
        "\n    webhook_configs: [{url: 'http://%s:%d/'}]"
            .formatted(gateway, webhook.getAddress().getPort());
    Files.writeString(
        routes,
        Files.readString(routes).replaceFirst("- name: laggard-quiet.*", "$0" + destination));
    compose("cp", routes, ROUTES.replace("alertmanager:", "volumes:")).run().orThrow();
    compose("kill", "--signal", "HUP", "alertmanager").run().orThrow();
    return webhook;
  }

  private Command laggard(String... arguments) {
    return Checkout.laggard(arguments).env("LAGGARD_DIR", folder.resolve("probes"));
  }

  private static Command compose(Object... arguments) {
    return Command.of(Release.condaTool("kubernetes", "docker-compose"))
        .args(arguments)
        .in(Checkout.path("deploy/compose"));
  }

  private static String podman(Object... arguments) {
    return Command.of("podman").args(arguments).run().orThrow().out();
  }
}

package org.laggard.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.laggard.agent.support.Command;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;

/**
 * A real Prometheus and Alertmanager on the files of {@code laggard monitoring}, and a webhook
 * behind each receiver. Only addresses and waiting times are changed.
 */
final class OnCall implements AutoCloseable {
  private final List<JsonNode> notifications = new CopyOnWriteArrayList<>();
  private final String prometheusAddress = Ports.text(Ports.free());
  private final String alertmanagerAddress = Ports.text(Ports.free());
  private final HttpServer webhook = HttpServer.create(Ports.free(), 0);
  private final Command.Running alertmanager;
  private final Command.Running prometheus;

  OnCall(Stack stack, Path folder) throws IOException {
    webhook.createContext(
        "/",
        exchange -> {
          try (exchange) {
            notifications.add(
                Stack.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            exchange.sendResponseHeaders(200, -1);
          }
        });
    webhook.start();
    stack.laggard("monitoring", folder.toString()).run().orThrow();
    alertmanager =
        Command.of("prometheus-alertmanager", "--config.file=" + alertmanagerConfig(folder))
            .args("--storage.path=" + folder.resolve("silences"), "--cluster.listen-address=")
            .args("--web.listen-address=" + alertmanagerAddress)
            .start();
    prometheus =
        Command.of("prometheus", "--config.file=" + prometheusConfig(folder, stack))
            .args("--storage.tsdb.path=" + folder.resolve("series"))
            .args("--web.listen-address=" + prometheusAddress, "--rules.alert.resend-delay=10s")
            .start();
  }

  /** What a receiver has been sent so far. */
  List<JsonNode> sentTo(String receiver) {
    return notifications.stream()
        .filter(notification -> notification.path("receiver").asText().equals(receiver))
        .toList();
  }

  URI prometheus(String pathAndQuery) {
    return URI.create("http://" + prometheusAddress + pathAndQuery);
  }

  URI alertmanager(String pathAndQuery) {
    return URI.create("http://" + alertmanagerAddress + pathAndQuery);
  }

  private Path alertmanagerConfig(Path folder) throws IOException {
    Path file = folder.resolve("alertmanager/alertmanager.yml");
    String hook = "    webhook_configs: [{url: 'http://" + Ports.text(webhook.getAddress()) + "'}]";
    return Files.writeString(
        file,
        Files.readString(file)
            .replaceAll("group_wait: \\w+", "group_wait: 10s")
            .replaceAll("group_interval: \\w+", "group_interval: 1s")
            .replaceAll("- name: laggard-(pager|operators|quiet).*", "$0\n" + hook));
  }

  private Path prometheusConfig(Path folder, Stack stack) throws IOException {
    Path file = folder.resolve("prometheus/prometheus.yml");
    return Files.writeString(
        file,
        Files.readString(file)
            .replace("15s", "1s")
            .replace("127.0.0.1:9093", alertmanagerAddress)
            .replace("127.0.0.1:9470", stack.url().getAuthority()));
  }

  @Override
  public void close() {
    prometheus.close();
    alertmanager.close();
    webhook.stop(0);
  }
}

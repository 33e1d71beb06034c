package org.laggard.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.Optional;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.codec.RecordJson;

/** Asks Prometheus itself what is firing. */
record FiringAlerts(URI prometheus) {
  /** The name of the alert that fires for this run and kind. */
  Optional<String> about(String runId, FindingKind kind) {
    try (InputStream body =
        prometheus
            .resolve("/api/v1/alerts")
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()) {
      JsonNode alerts = new ObjectMapper().readTree(body).at("/data/alerts");
      return alerts
          .valueStream()
          .filter(alert -> alert.path("state").asText().equals("firing"))
          .map(alert -> alert.path("labels"))
          .filter(labels -> labels.path("run_id").asText().equals(runId))
          .filter(labels -> labels.path("kind").asText().equals(RecordJson.name(kind)))
          .map(labels -> labels.path("alertname").asText())
          .findFirst();
    } catch (IOException stillStarting) {
      return Optional.empty();
    }
  }
}

package org.laggard.alerts.monitoring;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.files.Resources;
import org.laggard.alerts.files.UserFiles;
import org.laggard.schemas.UserError;

/** The files that laggard ships for Prometheus, Alertmanager and Grafana. */
public final class MonitoringFiles {
  public static final List<String> RULES =
      List.of(
          "prometheus/findings.rules.yml",
          "prometheus/health.rules.yml",
          "prometheus/capacity.rules.yml");

  private static final String ONE_HOST =
      """
      # Written anew at every start.
      global:
        scrape_interval: 1s
        evaluation_interval: 1s
      rule_files: ['*.rules.yml']
      scrape_configs:
        - job_name: laggard
          scheme: %s
          # The server is on this host, at an address that its certificate need not name.
          tls_config: {insecure_skip_verify: true}
          static_configs: [{targets: [%s]}]
      """;

  private MonitoringFiles() {}

  /** The rules, and a configuration that is quick to notice. Returns the latter's path. */
  public static Path writeForOneHost(Path folder, URI server, @Nullable Path tokenFile) {
    for (String rules : RULES) {
      write(folder.resolve(Path.of(rules).getFileName()), Resources.text("monitoring/" + rules));
    }
    String config = ONE_HOST.formatted(server.getScheme(), quoted(server.getRawAuthority()));
    if (tokenFile != null) {
      config +=
          "    authorization: {credentials_file: " + quoted(tokenFile.toAbsolutePath()) + "}\n";
    }
    return write(folder.resolve("prometheus.yml"), config);
  }

  /** A JSON string is a YAML one. */
  private static String quoted(Object text) {
    return new TextNode(text.toString()).toString();
  }

  private static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw UserError.failed("Cannot write " + file + ": " + UserFiles.cause(e) + ".");
    }
  }
}

package org.laggard.alerts.monitoring;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Resources;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/** The files that laggard ships for Prometheus, Alertmanager and Grafana. */
public final class MonitoringFiles {
  private static final String FINDING_RULES = "prometheus/findings.rules.yml";

  public static final List<String> RULES =
      List.of(FINDING_RULES, "prometheus/health.rules.yml", "prometheus/capacity.rules.yml");

  public static final List<String> DASHBOARDS =
      Stream.of("cluster", "on-call", "capacity", "health")
          .map(name -> "grafana/dashboards/" + name + ".json")
          .toList();

  private static final List<String> CONFIGURATIONS =
      List.of(
          "prometheus/prometheus.yml",
          "alertmanager/alertmanager.yml",
          "grafana/provisioning/dashboards/laggard.yml",
          "grafana/provisioning/datasources/laggard.yml");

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

  private static final Pattern ALERT = Pattern.compile("- alert: (\\w+)");

  private MonitoringFiles() {}

  /** The name of the alert, and so of the runbook, for this kind of finding. */
  public static String alertOf(FindingKind kind) {
    return JobAlerts.name(kind);
  }

  /** A file as it is shipped, by its path in the folder that {@link #writeAll} fills. */
  public static String text(String name) {
    String text = Resources.text("alerts/monitoring/" + name);
    return name.equals(FINDING_RULES) ? text + JobAlerts.rules() : text;
  }

  /** Every alert in the shipped rules. */
  public static List<String> alerts() {
    return RULES.stream()
        .flatMap(rules -> ALERT.matcher(text(rules)).results())
        .map(match -> match.group(1))
        .toList();
  }

  /**
   * Writes every file. A configuration that is there already may have been edited, and is kept.
   *
   * @return those that were kept
   */
  public static List<Path> writeAll(Path folder) {
    Stream<String> runbooks = alerts().stream().map(alert -> "runbooks/" + alert + ".md");
    List<String> names = new ArrayList<>(runbooks.toList());
    names.addAll(RULES);
    names.addAll(DASHBOARDS);
    List<Path> kept = new ArrayList<>();
    for (String name : CONFIGURATIONS) {
      if (Files.exists(folder.resolve(name))) {
        kept.add(folder.resolve(name));
      } else {
        names.add(name);
      }
    }
    names.forEach(name -> write(folder.resolve(name), text(name)));
    return kept;
  }

  /** The rules, and a configuration that is quick to notice. Returns the latter's path. */
  public static Path writeForOneHost(Path folder, URI server, @Nullable Path tokenFile) {
    for (String rules : RULES) {
      write(folder.resolve(Path.of(rules).getFileName()), text(rules));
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

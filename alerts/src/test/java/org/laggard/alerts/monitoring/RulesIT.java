package org.laggard.alerts.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.RecordJson;
import org.laggard.schemas.Resources;

/** The shipped files, tried with Prometheus's and Alertmanager's own tools. */
class RulesIT {
  static final List<String> TESTS =
      List.of("findings.test.yml", "health.test.yml", "capacity.test.yml");

  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() {
    MonitoringFiles.writeAll(folder);
  }

  @ParameterizedTest
  @FieldSource("TESTS")
  void promtoolTestsPass(String name) throws Exception {
    Path rules = folder.resolve("prometheus");
    Files.writeString(rules.resolve(name), Resources.text("alerts/monitoring/" + name));

    assertThat(Tool.run(rules, "promtool", "test", "rules", name)).contains("SUCCESS");
  }

  @Test
  void everyAlertIsTestedFiringAndQuiet() throws Exception {
    Set<String> firing = new HashSet<>();
    Set<String> quiet = new HashSet<>();
    for (String name : TESTS) {
      JsonNode tests = new YAMLMapper().readTree(Resources.text("alerts/monitoring/" + name));
      for (JsonNode check : tests.findParents("alertname")) {
        (check.has("exp_alerts") ? firing : quiet).add(check.get("alertname").asText());
      }
    }

    assertThat(firing).containsExactlyInAnyOrderElementsOf(MonitoringFiles.alerts());
    assertThat(quiet).containsExactlyInAnyOrderElementsOf(MonitoringFiles.alerts());
  }

  @Test
  void everyKindOfFindingHasARuleAndEveryAlertARunbook() {
    String rules = Resources.text("alerts/monitoring/prometheus/findings.rules.yml");
    for (FindingKind kind : FindingKind.values()) {
      if (kind != FindingKind.UNKNOWN) {
        assertThat(rules).contains("kind=\"" + RecordJson.name(kind) + "\"");
      }
    }
    for (String alert : MonitoringFiles.alerts()) {
      assertThat(Resources.text("alerts/monitoring/runbooks/" + alert + ".md"))
          .startsWith("# " + alert + "\n")
          .contains("```sh\nlaggard ");
    }
  }

  @Test
  void bothPrometheusConfigurationsAreValid() throws Exception {
    Path token = Files.writeString(folder.resolve("it's: a token"), "open-sesame");
    Path oneHost =
        MonitoringFiles.writeForOneHost(
            folder.resolve("up"), URI.create("https://[::1]:9470"), token);

    for (Path config : List.of(oneHost, folder.resolve("prometheus/prometheus.yml"))) {
      assertThat(Tool.run(folder, "promtool", "check", "config", config.toString()))
          .contains("3 rule files found");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "service=laggard severity=critical scope=cluster host=n1, laggard-pager",
    "service=laggard severity=critical scope=job, laggard-pager",
    "service=laggard severity=critical scope=monitor, laggard-pager",
    "service=laggard severity=warning scope=job host=n1, laggard-quiet",
    "service=laggard severity=info scope=job, laggard-quiet",
    "service=laggard severity=warning scope=monitor host=n1, laggard-operators",
    "service=laggard severity=none host=n1, laggard-nobody",
    "service=lustre severity=critical host=n1, site"
  })
  void addedToASitesRoutesItPagesOnlyOnCriticalAndLeavesOtherAlertsAlone(
      String labels, String receiver) throws Exception {
    String site =
        Files.readString(folder.resolve("alertmanager/alertmanager.yml"))
                .replaceFirst("receiver: laggard-nobody", "receiver: site")
            + "  - name: site\n";
    Files.writeString(folder.resolve("site.yml"), site);
    List<String> command =
        new ArrayList<>(List.of("amtool", "config", "routes", "test", "--config.file=site.yml"));
    command.addAll(List.of(labels.split(" ")));

    assertThat(Tool.run(folder, command.toArray(String[]::new)).lines()).last().isEqualTo(receiver);
  }

  @Test
  void writingAgainKeepsAnEditedConfiguration(@TempDir Path site) throws Exception {
    MonitoringFiles.writeAll(site);
    Path edited = Files.writeString(site.resolve("alertmanager/alertmanager.yml"), "mine");

    assertThat(MonitoringFiles.writeAll(site)).contains(edited);
    assertThat(edited).hasContent("mine");
  }
}

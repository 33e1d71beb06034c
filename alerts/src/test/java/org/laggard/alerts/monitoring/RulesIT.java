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
import org.laggard.schemas.Resources;
import org.laggard.schemas.codec.RecordJson;

/** The shipped files, tried with Prometheus's and Alertmanager's own tools. */
class RulesIT {
  static final List<String> TESTS =
      List.of("findings.test.yml", "health.test.yml", "capacity.test.yml");

  /** Continues findings.test.yml, once for each kind. */
  private static final String JOB_ALERT_TEST =
      """
      - name: ALERT fires at once, alone, and ends with its finding
        interval: 1m
        input_series:
          - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x5}
          - {series: 'mpi_finding_open{kind="KIND", severity="warning", run_id="r1", host="n2", job_id="812"}', values: _ 1 1 stale}
        promql_expr_test:
          - {eval_time: 1m, expr: count(ALERTS), exp_samples: [{labels: '{}', value: 1}]}
        alert_rule_test:
          - eval_time: 1m
            alertname: ALERT
            exp_alerts:
              - exp_labels: {service: laggard, scope: job, kind: KIND, severity: warning, run_id: r1, job_id: '812', host: n2}
                exp_annotations:
                  summary: 'Job 812: KIND on n2'
                  cost: not known
                  description: ''
                  link: http://head1:9470/jobs/r1
                  runbook_url: http://head1:9470/runbooks/ALERT
          - {eval_time: 3m, alertname: ALERT}
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() {
    MonitoringFiles.writeAll(folder);
  }

  @ParameterizedTest
  @FieldSource("TESTS")
  void promtoolTestsPass(String name) throws Exception {
    Path rules = folder.resolve("prometheus");
    Files.writeString(rules.resolve(name), tests(name));

    assertThat(Tool.run(rules, "promtool", "test", "rules", name)).contains("SUCCESS");
  }

  @Test
  void everyAlertIsTestedFiringAndQuiet() throws Exception {
    Set<String> firing = new HashSet<>();
    Set<String> quiet = new HashSet<>();
    for (String name : TESTS) {
      JsonNode tests = new YAMLMapper().readTree(tests(name));
      for (JsonNode check : tests.findParents("alertname")) {
        (check.has("exp_alerts") ? firing : quiet).add(check.get("alertname").asText());
      }
    }

    assertThat(firing).containsExactlyInAnyOrderElementsOf(MonitoringFiles.alerts());
    assertThat(quiet).containsExactlyInAnyOrderElementsOf(MonitoringFiles.alerts());
  }

  private static String tests(String name) {
    var tests = new StringBuilder(Resources.text("alerts/monitoring/" + name));
    if (name.equals("findings.test.yml")) {
      for (FindingKind kind : JobAlerts.KINDS) {
        tests.append(
            JOB_ALERT_TEST
                .replaceAll("\\bALERT\\b", JobAlerts.name(kind))
                .replace("KIND", RecordJson.name(kind))
                .indent(2));
      }
    }
    return tests.toString();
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

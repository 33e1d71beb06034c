package org.laggard.bench.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Reads what the tests need from a job's JSON report. */
final class LaunchReports {
  private LaunchReports() {}

  /** Other kinds are left out: many nodes on a few cores really are contended. */
  static List<JsonNode> startupFindings(JsonNode report) {
    return report
        .path("findings")
        .valueStream()
        .filter(
            finding -> List.of("slow_launch", "slow_init").contains(finding.path("kind").asText()))
        .toList();
  }

  static JsonNode onlyFinding(JsonNode report, String kind) {
    List<JsonNode> findings = startupFindings(report);
    assertThat(findings)
        .as("%s", report.path("startup"))
        .extracting(finding -> finding.path("kind").asText())
        .containsExactly(kind);
    return findings.get(0);
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}

package org.laggard.alerts.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.codec.RecordJson;

class RunbooksTest {
  @ParameterizedTest
  @FieldSource("org.laggard.schemas.FindingKinds#LIVE")
  void everyKindOfFindingHasAnAlert(FindingKind kind) {
    assertThat(MonitoringFiles.text("prometheus/findings.rules.yml"))
        .contains("kind=\"" + RecordJson.name(kind) + "\"");
  }

  @ParameterizedTest
  @MethodSource("org.laggard.alerts.monitoring.MonitoringFiles#alerts")
  void everyAlertHasARunbookThatStartsWithALaggardCommand(String alert) {
    String runbook = "runbooks/" + alert + ".md";

    assertThat(getClass().getResource(runbook)).as("write " + runbook).isNotNull();
    assertThat(MonitoringFiles.text(runbook))
        .startsWith("# " + alert + "\n")
        .contains("```sh\nlaggard ");
  }

  /** Sites' routes and silences go by them. */
  @Test
  void releasedAlertsKeepTheirNames() {
    assertThat(MonitoringFiles.alerts())
        .doesNotHaveDuplicates()
        .contains("MpiImbalance", "MpiStraggler", "MpiStall", "MpiCpuContention", "MpiPolling")
        .contains("MpiSlowLaunch", "MpiSlowInit", "MpiSlowTransfer", "MpiSlowIo", "MpiBadNode");
  }
}

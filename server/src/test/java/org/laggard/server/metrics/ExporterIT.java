package org.laggard.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.alerts.monitoring.Tool;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Locality;
import org.laggard.schemas.Severity;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferRow;
import org.laggard.server.fixtures.WithLedger;

class ExporterIT extends WithLedger {
  private static final String AWKWARD = "=<b>\"x\"\\\n\t\033[2J} 1";

  @Test
  void namesStayTextAndPromtoolFindsNoFault() throws Exception {
    addEverything();
    Files.writeString(folder.resolve("metrics"), scrapeAs("curl"));

    assertThat(Tool.run(folder, "sh", "-c", "promtool check metrics < metrics")).isEmpty();
    assertThat(series("mpi_finding_open"))
        .singleElement()
        .asString()
        .endsWith("job_id=\"=<b>\\\"x\\\"\\\\ [2J} 1\",} 1.0");
  }

  @Test
  void everyMetricIsInTheManual() throws Exception {
    addEverything();
    String manual =
        Files.readString(Path.of(System.getProperty("laggard.root"), "docs/metrics.md"));

    assertThat(series("# TYPE"))
        .hasSizeGreaterThan(30)
        .allSatisfy(line -> assertThat(manual).contains("`" + line.split(" ", -1)[2] + "`"));
  }

  @Test
  void startUpIsAHistogramByJobSizeAndTransfersGoByMessageSize() {
    addEverything();

    assertThat(
            series(
                "mpi_startup_seconds_bucket{partition=\"batch\",job_nodes=\"2-8\",phase=\"init\""))
        .anyMatch(line -> line.endsWith("le=\"2.5\",} 0.0"))
        .anyMatch(line -> line.endsWith("le=\"5\",} 1.0"))
        .anyMatch(line -> line.endsWith("le=\"+Inf\",} 1.0"));
    assertThat(series("mpi_transfer_seconds_sum"))
        .singleElement()
        .asString()
        .endsWith("kind=\"p2p\",message_bytes=\"16Ki-256Ki\",} 2.0");
  }

  @Test
  void eachReturningScraperFirstSeesANewCounterAtZero() {
    scrapeAs("one");
    scrapeAs("two");
    add(snapshot(1, finished("a")));
    String ended = "mpi_runs_ended_total{partition=\"batch\",state=\"finished\",} ";

    assertThat(scrapeAs("one")).contains(ended + "0.0");
    assertThat(scrapeAs("one")).contains(ended + "1.0");
    assertThat(scrapeAs("two")).contains(ended + "0.0");
    assertThat(scrapeAs("newcomer")).contains(ended + "1.0");
  }

  private void addEverything() {
    Finding finding = finding(FindingKind.STRAGGLER, Severity.WARNING, "n1");
    finding.setSummary(AWKWARD);
    JobReport report = with(finished("a"), finding);
    report.setJob(AWKWARD);
    report.setApplication(AWKWARD);
    report.setTransfers(
        List.of(
            TransferRow.newBuilder()
                .setKind(TransferKind.RECEIVE)
                .setCompletion(Completion.BLOCKING)
                .setLocality(Locality.BETWEEN_NODES)
                .setMinBytes(16_384)
                .setMaxBytes(32_767)
                .setCount(10)
                .setBytes(200_000)
                .setMicrosecondsPerTransfer(2e5)
                .setSecondsPerRank(0.5)
                .setSecondsSummed(2)
                .build()));
    add(
        snapshot(1, report),
        heard("n1", NOON.minusSeconds(70)),
        heard("n1", NOON.minusSeconds(60)));
    add(fleet(NOON));
    ledger.write(batch -> batch.countRead("laggard.runs", 1));
  }
}

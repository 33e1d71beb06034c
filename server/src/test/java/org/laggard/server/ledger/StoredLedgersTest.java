package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.detail;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.hours;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Node;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.Severity;
import org.laggard.server.fixtures.WithLedger;

/**
 * Every build must open the ledger of every release, and carry on with it. At a release, run this
 * with {@code -Dstore.release=VERSION} to add its sample.
 */
class StoredLedgersTest extends WithLedger {
  private static final Path SAMPLES =
      Path.of(System.getProperty("laggard.root"), "server/src/test/resources/stored-ledgers");

  @Test
  void everyReleasesLedgerOpensAndCarriesOn() throws IOException {
    String release = System.getProperty("store.release");
    if (release != null) {
      store(SAMPLES.resolve(release + ".db.gz"));
    }
    List<Path> samples;
    try (Stream<Path> files = Files.list(SAMPLES)) {
      samples = files.toList();
    }

    assertThat(samples).isNotEmpty();
    for (Path sample : samples) {
      restore(sample);
      assertHoldsWhatWasStored();
      assertCarriesOn();
    }
  }

  private void assertHoldsWhatWasStored() {
    assertThat(runIds(Map.of("host", "n1", "finding", "stall"))).containsExactly("stuck");
    assertThat(queries.job("job-done", 0).orElseThrow().report().getComplete()).isTrue();
    assertThat(queries.heatMap("done", 0, 3, 1).orElseThrow().rows().get(0).mean())
        .containsExactly(50);
    assertThat(queries.openFindings()).hasSize(2);
    assertThat(queries.nodes()).extracting(Node::state).containsExactly(Node.State.DRAINED);
    ledger.write(batch -> assertThat(batch.nextOffset("topic", 0)).hasValue(42L));
  }

  private void assertCarriesOn() {
    JobReport ended = finished("stuck");
    ended.setCoreHours(hours(3, 1, 2));
    add(snapshot(1, finished("done")), snapshot(2, ended), fleet(NOON.plusSeconds(1)));

    assertThat(queries.openFindings()).isEmpty();
    assertThat(sum("mpi_core_seconds_total")).isEqualTo(10 * 3600);
    assertThat(capacity(Map.of()).total().coreHours().getUsed()).isEqualTo(10);
  }

  private void store(Path sample) throws IOException {
    add(
        snapshot(1, finished("done"), "n1"),
        detail("done", "n1", 1, 0, 4, RankPhase.EXITED),
        snapshot(
            1, with(running("stuck"), finding(FindingKind.STALL, Severity.CRITICAL, "n1")), "n1"),
        heard("n1", NOON),
        fleet(NOON, finding(FindingKind.BAD_NODE, Severity.CRITICAL, "n1")));
    ledger.write(batch -> batch.setDrained(List.of("n1"), "ops"));
    ledger.write(batch -> batch.setNextOffset("topic", 0, 42));
    Backup.write(folder, folder.resolve("copy"));
    Files.createDirectories(SAMPLES);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(sample))) {
      Files.copy(folder.resolve("copy"), out);
    }
  }

  private void restore(Path sample) throws IOException {
    close();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(sample))) {
      Files.write(folder.resolve(Ledger.FILE_NAME), in.readAllBytes());
    }
    open();
  }
}

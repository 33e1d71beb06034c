package org.laggard.server.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.report.api.Job;
import org.laggard.report.content.Comparison;
import org.laggard.report.content.SetUp;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.codec.Codec;
import org.laggard.server.fixtures.WithLedger;

/** Release 0.1.0 stored and published the value of every setting. */
class HiddenSettingsTest extends WithLedger {
  private static final String SECRET = "hunter2";
  private static final String NAME = "OMPI_MCA_mca_base_env_list";

  @TempDir Path earlier;

  @Test
  void aSnapshotOfAnEarlierPipelineIsStoredAndServedWithoutIt() throws IOException {
    add(run("a", 1000, SECRET));

    assertThat(settings("a")).containsEntry("UCX_TLS", "tcp").containsKey(NAME);
    assertThat(settings("a").toString()).doesNotContain(SECRET);
    assertThat(filesWithSecret()).isEmpty();
  }

  @Test
  void compareTellsAChangedValueFromAnUnchangedOneAcrossARestart() {
    add(run("a", 1000, SECRET), run("same", 1000, SECRET));
    Job before = job("a");
    close();
    open();
    add(run("changed", 1000, SECRET + "!"));

    assertThat(Comparison.of(before, job("same")).changes()).isEmpty();
    assertThat(Comparison.of(before, job("changed")).changes())
        .map(SetUp.Change::what)
        .containsExactly(NAME);
  }

  @Test
  void aStoredReportThatIsStoredAgainKeepsItsMarks() {
    add(run("a", 1000, SECRET));
    Map<String, String> before = settings("a");

    add(snapshot(2, job("a").report()));

    assertThat(settings("a")).isEqualTo(before);
  }

  @Test
  void aReaderCannotTryAGuessInAJobOrOnAServerOfTheirOwn() {
    add(run("victim", 1000, SECRET), run("right", 1001, SECRET), run("wrong", 1001, "other"));
    String shown = settings("victim").get(NAME);

    assertThat(settings("right").get(NAME)).isNotEqualTo(shown);
    assertThat(Comparison.of(job("victim"), job("right")).changes()).isEmpty();
    assertThat(Comparison.of(job("victim"), job("wrong")).changes()).isEmpty();

    close();
    folder = earlier;
    open();
    add(run("victim", 1000, SECRET));
    assertThat(settings("victim").get(NAME)).isNotEqualTo(shown);
  }

  @Test
  void theMigrationLeavesNoTraceInTheFileItsFreePagesOrItsLog() throws IOException {
    replaceWithLedgerOfAKilledEarlierServer();
    assertThat(filesWithSecret()).contains("ledger.db", "ledger.db-wal");

    open();

    assertThat(filesWithSecret()).isEmpty();
    assertThat(settings("done")).containsEntry("UCX_TLS", "tcp").containsKey(NAME);
    add(run("later", 1000, SECRET));
    assertThat(Comparison.of(job("done"), job("later")).changes()).isEmpty();
  }

  @Test
  void aMigrationWhoseOldPagesAReaderHoldsIsFinishedAtTheNextStart() throws IOException {
    replaceWithLedgerOfAKilledEarlierServer();
    Path file = folder.resolve(Ledger.FILE_NAME);
    try (Handle backup = Connections.open(file, false);
        Handle server = Connections.open(file, false)) {
      backup.execute("BEGIN");
      backup.select("SELECT count(*) FROM reports").mapTo(long.class).one();
      server.select("PRAGMA busy_timeout = 0").mapTo(String.class).one();
      Migrations.apply(server, file, Migrations.STEPS);
      backup.execute("COMMIT");
      assertThat(filesWithSecret()).isNotEmpty();

      open();

      assertThat(filesWithSecret()).isEmpty();
    }
  }

  /** The secret is in a report, in pages that retention has freed, and in the write-ahead log. */
  private void replaceWithLedgerOfAKilledEarlierServer() throws IOException {
    close();
    Path stored =
        Path.of(System.getProperty("laggard.root"), "server/src/test/resources/stored-ledgers");
    Path file = earlier.resolve(Ledger.FILE_NAME);
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(stored.resolve("0.1.0.db.gz")))) {
      Files.copy(in, file);
    }
    String store =
        "UPDATE reports SET snapshot = ? WHERE run = (SELECT id FROM runs WHERE run_id = 'done')";
    try (Handle sql = Connections.open(file, false)) {
      sql.execute(store, (Object) Codec.encode(run("done", 1000, SECRET.repeat(100_000))));
      sql.select("PRAGMA journal_mode = WAL").mapTo(String.class).one();
      sql.execute(store, (Object) Codec.encode(run("done", 1000, SECRET)));
      for (Path part : files(earlier)) {
        Files.copy(part, folder.resolve(part.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private static RunSnapshot run(String runId, long uid, String value) {
    JobReport report = finished(runId);
    report.getIdentity().setUid(uid);
    report.getSoftware().setSettings(Map.of("UCX_TLS", "tcp", NAME, "HF_TOKEN=" + value));
    return snapshot(1, report);
  }

  private Job job(String runId) {
    return queries.job(runId, 0).orElseThrow();
  }

  private Map<String, String> settings(String runId) {
    return job(runId).report().getSoftware().getSettings();
  }

  /** By another process, as closing a file here would drop SQLite's locks on it. */
  private List<String> filesWithSecret() throws IOException {
    Process grep = new ProcessBuilder("grep", "-rl", SECRET).directory(folder.toFile()).start();
    return new String(grep.getInputStream().readAllBytes(), ISO_8859_1).lines().toList();
  }

  private static List<Path> files(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    }
  }
}

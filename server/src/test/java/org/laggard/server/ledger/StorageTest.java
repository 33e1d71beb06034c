package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.Severity.WARNING;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.detail;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.resolved;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.report.api.Share;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.UserError;
import org.laggard.server.fixtures.WithLedger;

class StorageTest extends WithLedger {
  private static final Duration MONTH = Duration.ofDays(30);

  @TempDir Path elsewhere;

  @Test
  void aTransactionThatFailsLeavesNeitherRecordsNorOffsets() {
    ledger.write(batch -> batch.setNextOffset("topic", 0, 7));

    assertThatThrownBy(
            () ->
                ledger.write(
                    batch -> {
                      batch.add(snapshot(1, finished("a")));
                      batch.setNextOffset("topic", 0, 8);
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);

    assertThat(runIds(Map.of())).isEmpty();
    ledger.write(batch -> assertThat(batch.nextOffset("topic", 0)).hasValue(7L));
  }

  @Test
  void goesOnAfterAFullDisk() {
    ledger.transact(sql -> sql.select("PRAGMA max_page_count = 1").mapTo(long.class).one());
    var large = detail("a", "n1", 1, 0, 5000, RankPhase.RUNNING);

    assertThatThrownBy(() -> add(snapshot(1, running("a")), large))
        .isInstanceOf(LedgerException.class)
        .hasMessage("database or disk is full");

    ledger.transact(sql -> sql.select("PRAGMA max_page_count = 1000000").mapTo(long.class).one());
    add(snapshot(1, running("a")), large);
    assertThat(sum("mpi_core_seconds_total")).isEqualTo(4 * 3600);
  }

  @Test
  void retentionDeletesOldRunsKeepsTheirTotalsAndIgnoresTheirReplay() {
    RunSnapshot old =
        snapshot(1, with(finished("old"), resolved(finding(STALL, WARNING, "n1"))), "n1");
    add(old, detail("old", "n1", 1, 0, 4, RankPhase.EXITED), heard("n1", NOON));
    add(snapshot(1, running("long")), detail("stray", "n1", 1, 0, 4, RankPhase.EXITED));
    clock.advance(MONTH.plusDays(1));
    add(fleet(clock.instant()));

    assertThat(new Retention(MONTH).step(ledger)).isFalse();
    add(old);

    assertThat(runIds(Map.of())).containsExactly("long");
    assertThat(queries.nodes()).isEmpty();
    assertThat(capacity(Map.of()).total().coreHours().getUsed()).isEqualTo(8);
    assertThat(sum("mpi_core_seconds_total")).isEqualTo(8 * 3600);
    for (String table : List.of("details", "findings", "finding_hosts", "run_hosts")) {
      long rows =
          ledger.read(sql -> sql.select("SELECT count(*) FROM " + table).mapTo(long.class).one());
      assertThat(rows).as(table).isZero();
    }
  }

  @Test
  void aLedgerOverItsSizeLosesItsOldRunsButNotThoseOfTheLastHour() {
    add(snapshot(1, finished("old")));
    clock.advance(Duration.ofDays(2));
    JobReport recent = finished("recent");
    recent.setUpdatedAt(clock.instant());
    add(snapshot(1, recent), fleet(clock.instant()));

    assertThat(new Retention(MONTH, 100 << 20).step(ledger)).isFalse();
    assertThat(runIds(Map.of())).hasSize(2);
    var tight = new Retention(MONTH, 1);
    assertThat(Stream.generate(() -> tight.step(ledger)).limit(1000).anyMatch(more -> !more))
        .isTrue();

    assertThat(runIds(Map.of())).containsExactly("recent");
    assertThat(capacity(Map.of()).total().coreHours().getUsed()).isPositive();
  }

  @Test
  void aServersClockThatJumpsAheadDeletesNothing() {
    add(snapshot(1, finished("a")), fleet(NOON));
    clock.advance(Duration.ofDays(3650));

    new Retention(MONTH).step(ledger);

    assertThat(runIds(Map.of())).containsExactly("a");
  }

  @Test
  void aBackupOfARunningLedgerOpensAndReplacesNothing() {
    add(snapshot(1, finished("a")));
    Path copy = elsewhere.resolve("odd ?#% name").resolve(Ledger.FILE_NAME);
    assertThatThrownBy(() -> Backup.write(folder, copy)).hasMessageContaining("no such file");
    assertThat(copy.getParent().toFile().mkdir()).isTrue();

    Backup.write(folder, copy);

    assertThatThrownBy(() -> Backup.write(folder, copy)).hasMessageContaining("exists already");
    try (Ledger restored = new Ledger(copy.getParent(), clock, LATE_RECORDS)) {
      assertThat(new LedgerQueries(restored, Optional::empty, Share.STAFF).job("a", 0)).isPresent();
    }
  }

  @Test
  void aLaterReleaseMigratesTheLedgerAndThenThisOneRefusesIt() {
    add(snapshot(1, finished("a")));
    close();
    Path file = folder.resolve(Ledger.FILE_NAME);
    List<String> later = new ArrayList<>(Migrations.STEPS);
    later.add("ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'kept'");

    try (Handle sql = Connections.open(file, false)) {
      Migrations.apply(sql, file, later);
      Migrations.apply(sql, file, later);
      assertThat(sql.select("SELECT note FROM runs").mapTo(String.class).list())
          .containsExactly("kept");
    }

    assertThatThrownBy(this::open).isInstanceOf(UserError.class).hasMessageContaining("newer");
  }

  @Test
  void aFileThatIsNoLedgerIsRefusedAndLeftAlone() throws IOException {
    Path file = Files.writeString(elsewhere.resolve(Ledger.FILE_NAME), "someone's notes");

    assertThatThrownBy(() -> new Ledger(elsewhere, clock, LATE_RECORDS))
        .isInstanceOf(UserError.class)
        .hasMessageEndingWith("file is not a database.");
    assertThat(file).hasContent("someone's notes");
  }

  @Test
  void aSecondServerIsRefused() {
    assertThatThrownBy(() -> new Ledger(folder, clock, LATE_RECORDS))
        .hasMessageContaining("Another laggard");
  }
}

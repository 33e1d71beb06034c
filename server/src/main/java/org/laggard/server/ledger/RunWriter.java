package org.laggard.server.ledger;

import java.time.Instant;
import java.util.EnumSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Owners;
import org.laggard.schemas.Allocation;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankRow;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.state.NodeDigest;

/**
 * Keeps the latest snapshot of each run, and the latest ranks and totals from each of its nodes.
 */
final class RunWriter {
  private static final Set<RankPhase> ENDED =
      EnumSet.of(RankPhase.FINALIZED, RankPhase.EXITED, RankPhase.ABORTED, RankPhase.DIED);

  private static final String FIND =
      "SELECT id, snapshot, counted FROM runs JOIN reports ON run = id WHERE run_id = ?";
  private static final String DIGESTS = "SELECT digest FROM digests WHERE run_id = ?";
  private static final String ORPHANS =
      """
      SELECT run_id FROM runs WHERE received_at < ? AND id IN (
        SELECT id FROM runs WHERE active = 1
        UNION SELECT run FROM findings INDEXED BY findings_open WHERE resolved_at IS NULL)
      """;

  private static final String RUN_COLUMNS =
      """
      active, job, job_id, user, account, partition_name, application, ranks, cores,
      recent_efficiency, started_at, updated_at, received_at, finding_kinds, badness, wall_millis
      """;
  private static final String UPSERT_RUN =
      "INSERT INTO runs (run_id, %1$s) VALUES (?, %2$s) ON CONFLICT (run_id) DO UPDATE SET (%1$s) = (%3$s) RETURNING id"
          .formatted(
              RUN_COLUMNS,
              RUN_COLUMNS.replaceAll("\\w+", "?"),
              RUN_COLUMNS.replaceAll("\\w+", "excluded.$0"));

  private final Handle sql;
  private final Instant now;
  private final LateRecords late;
  private final FindingWriter findings;
  private final DailyTotals daily;
  private final Counters counters;
  private final Labels labels;

  private record Stored(long id, RunSnapshot snapshot, Counted counted) {}

  RunWriter(
      Handle sql,
      Instant now,
      LateRecords late,
      FindingWriter findings,
      DailyTotals daily,
      Counters counters) {
    this.sql = sql;
    this.now = now;
    this.late = late;
    this.findings = findings;
    this.daily = daily;
    this.counters = counters;
    this.labels = new Labels(sql);
  }

  void add(RunSnapshot snapshot) {
    Stored stored = find(snapshot.getReport().getRunId()).orElse(null);
    if (stored == null && hasExpired(snapshot.getReport())) {
      return; // A replay must not count again what retention has deleted.
    }
    long id = stored == null ? store(snapshot, null) : update(stored, snapshot);
    for (String host : snapshot.getHosts()) {
      sql.execute("INSERT OR IGNORE INTO run_hosts VALUES (?, ?)", id, host);
    }
  }

  private long update(Stored stored, RunSnapshot snapshot) {
    if (snapshot.getVersion() <= stored.snapshot().getVersion()) {
      return stored.id();
    }
    Supplier<List<NodeDigest>> digests =
        () -> sql.select(DIGESTS, snapshot.getReport().getRunId()).mapTo(NodeDigest.class).list();
    late.merger()
        .merge(stored.snapshot(), snapshot, digests)
        .ifPresent(kept -> store(kept, stored));
    return stored.id();
  }

  void add(NodeDigest digest) {
    String runId = digest.getIdentity().getRunId();
    String host = digest.getHost();
    Optional<NodeDigest> known =
        sql.select(DIGESTS + " AND host = ?", runId, host).mapTo(NodeDigest.class).findOne();
    if (known.isEmpty() || late.supersedes().test(digest, known.get())) {
      sql.execute("INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?)", runId, host, now, digest);
    }
  }

  void add(NodeDetail detail) {
    List<RankRow> rows = detail.getRanks();
    IntSummaryStatistics ranks = rows.stream().mapToInt(RankRow::getRank).summaryStatistics();
    sql.execute(
        """
        INSERT INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
          agent_start = excluded.agent_start, sequence = excluded.sequence,
          received_at = excluded.received_at, first_rank = excluded.first_rank,
          last_rank = excluded.last_rank, ranks = excluded.ranks,
          ended_ranks = excluded.ended_ranks, detail = excluded.detail
        WHERE (excluded.agent_start, excluded.sequence) > (agent_start, sequence)
        """,
        detail.getRunId(),
        detail.getHost(),
        detail.getAgentStartMillis(),
        detail.getSequence(),
        now,
        ranks.getMin(),
        ranks.getMax(),
        rows.size(),
        rows.stream().filter(row -> ENDED.contains(row.getPhase())).count(),
        detail);
  }

  /** The version stays, so the pipeline's next word on such a run, if any comes, takes over. */
  void closeOrphans(Instant receivedBefore) {
    for (String runId : sql.select(ORPHANS, receivedBefore).mapTo(String.class).list()) {
      Stored stored = find(runId).orElseThrow();
      RunSnapshot closed = RunSnapshot.newBuilder(stored.snapshot()).build();
      JobReport report = closed.getReport();
      if (RunStates.isLive(report.getState())) {
        report.setState(RunState.LOST);
        report.setRecentEfficiency(null);
      }
      report.getFindings().stream()
          .filter(finding -> finding.getResolvedAt() == null)
          .forEach(finding -> finding.setResolvedAt(now));
      store(closed, stored);
    }
  }

  /** The run keeps what it is told here through all later snapshots. */
  void correct(
      String runId,
      @Nullable String account,
      @Nullable String partition,
      @Nullable Allocation allocation) {
    find(runId)
        .ifPresent(
            stored -> {
              RunSnapshot corrected = RunSnapshot.newBuilder(stored.snapshot()).build();
              check(corrected.getReport(), account, partition, allocation);
              store(corrected, stored);
            });
  }

  private static void check(
      JobReport report,
      @Nullable String account,
      @Nullable String partition,
      @Nullable Allocation allocation) {
    report.setIdentity(
        RunIdentity.newBuilder(report.getIdentity())
            .setAccount(account)
            .setPartition(partition)
            .build());
    report.setAllocation(allocation);
    report.setAccountChecked(true);
  }

  private static boolean isNewsForSlurm(JobReport report, @Nullable JobReport previous) {
    RunIdentity identity = report.getIdentity();
    return (identity.getSchedulerJobId() != null
            || identity.getAccount() != null
            || identity.getPartition() != null)
        && (previous == null
            || RunStates.isLive(previous.getState()) != RunStates.isLive(report.getState())
            || !Objects.equals(
                previous.getIdentity().getSchedulerJobId(), identity.getSchedulerJobId()));
  }

  private Optional<Stored> find(String runId) {
    return sql.select(FIND, runId)
        .map(
            row ->
                new Stored(
                    row.getColumn("id", Long.class),
                    row.getColumn("snapshot", RunSnapshot.class),
                    Counted.from(row.getColumn("counted", byte[].class))))
        .findOne();
  }

  private boolean hasExpired(JobReport report) {
    return sql.select("SELECT ? < expired_before FROM cluster", report.getUpdatedAt())
        .mapTo(boolean.class)
        .one();
  }

  private long store(RunSnapshot snapshot, @Nullable Stored stored) {
    JobReport report = snapshot.getReport();
    JobReport previous = stored == null ? null : stored.snapshot().getReport();
    Counted counted = stored == null ? new Counted() : stored.counted();
    if (previous != null && previous.getAccountChecked() && !report.getAccountChecked()) {
      check(
          report,
          previous.getIdentity().getAccount(),
          previous.getIdentity().getPartition(),
          previous.getAllocation());
    }
    long id = storeColumns(report);
    if (isNewsForSlurm(report, previous)) {
      sql.execute("INSERT OR REPLACE INTO slurm_questions VALUES (?, ?)", id, now);
    }
    if (report.getState() == RunState.LAUNCHING) {
      labels.admitPartition(report); // Its application and size may not be known yet.
    } else {
      new RunCounters(counters, labels.admit(report), counted).count(report);
    }
    sql.execute(
        """
        INSERT INTO reports VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET counted = excluded.counted, snapshot = excluded.snapshot
        """,
        id,
        counted.toBytes(),
        HiddenSettings.hide(sql, snapshot));
    daily.addRun(report, 1);
    if (previous != null) {
      daily.addRun(previous, -1);
    }
    if (previous == null
        || !previous.getStartedAt().equals(report.getStartedAt())
        || !RunColumns.aliases(previous).equals(RunColumns.aliases(report))) {
      storeAliases(id, report);
    }
    findings.reconcile(
        id,
        previous == null ? List.of() : previous.getFindings(),
        report.getFindings(),
        report.getUpdatedAt());
    return id;
  }

  private long storeColumns(JobReport report) {
    Efficiency recent = report.getRecentEfficiency();
    return sql.select(
            UPSERT_RUN,
            report.getRunId(),
            RunStates.isLive(report.getState()),
            report.getJob(),
            RunColumns.jobId(report),
            Owners.name(report.getIdentity()),
            report.getIdentity().getAccount(),
            report.getIdentity().getPartition(),
            report.getApplication(),
            report.getRanks(),
            report.getCores(),
            recent == null ? null : recent.getParallel(),
            report.getStartedAt(),
            report.getUpdatedAt(),
            now,
            RunColumns.findingKinds(report),
            RunColumns.badness(report),
            Math.round(1000 * Causes.amount(report.getWallSeconds())))
        .mapTo(long.class)
        .one();
  }

  private void storeAliases(long id, JobReport report) {
    sql.execute("DELETE FROM aliases WHERE run = ?", id);
    for (String alias : RunColumns.aliases(report)) {
      sql.execute("INSERT INTO aliases VALUES (?, ?, ?)", id, alias, report.getStartedAt());
    }
  }
}

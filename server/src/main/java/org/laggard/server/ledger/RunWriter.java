package org.laggard.server.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.run.Recount;
import org.laggard.schemas.Codec;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankRow;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.state.NodeDigest;

/**
 * Keeps the latest snapshot of each run, and the latest ranks and totals from each of its nodes.
 */
final class RunWriter {
  private static final Set<RankPhase> ENDED =
      EnumSet.of(RankPhase.FINALIZED, RankPhase.EXITED, RankPhase.ABORTED, RankPhase.DIED);

  private final Sql sql;
  private final Instant now;
  private final FindingWriter findings;
  private final DailyTotals daily;
  private final RunCounters counters;

  private record Stored(long id, RunSnapshot snapshot, Counted counted) {}

  RunWriter(Sql sql, Instant now, FindingWriter findings, DailyTotals daily, RunCounters counters) {
    this.sql = sql;
    this.now = now;
    this.findings = findings;
    this.daily = daily;
    this.counters = counters;
  }

  void add(RunSnapshot snapshot, byte[] encoded) {
    Stored stored = find(snapshot.getReport().getRunId()).orElse(null);
    if (stored == null && hasExpired(snapshot.getReport())) {
      return; // A replay must not count again what retention has deleted.
    }
    long id =
        stored == null ? storeIncoming(snapshot, encoded, null) : update(stored, snapshot, encoded);
    for (String host : snapshot.getHosts()) {
      sql.update("INSERT OR IGNORE INTO run_hosts VALUES (?, ?)", id, host);
    }
  }

  private long storeIncoming(RunSnapshot snapshot, byte[] encoded, @Nullable Stored stored) {
    return store(snapshot.getReport(), HiddenSettings.hide(sql, snapshot, encoded), stored);
  }

  private long update(Stored stored, RunSnapshot snapshot, byte[] encoded) {
    if (snapshot.getVersion() <= stored.snapshot().getVersion()) {
      return stored.id();
    }
    if (!Recount.isDue(stored.snapshot(), snapshot)) {
      return storeIncoming(snapshot, encoded, stored);
    }
    return Recount.of(stored.snapshot(), snapshot, () -> digests(snapshot.getReport().getRunId()))
        .map(whole -> storeIncoming(whole, Codec.encode(whole), stored))
        .orElse(stored.id());
  }

  private List<NodeDigest> digests(String runId) {
    List<NodeDigest> digests = new ArrayList<>();
    sql.forEach(
        "SELECT digest FROM digests WHERE run_id = ?",
        row -> digests.add(Sql.decode(row.getBytes(1), NodeDigest.class)),
        runId);
    return digests;
  }

  void add(NodeDigest digest, byte[] encoded) {
    String runId = digest.getIdentity().getRunId();
    Optional<NodeDigest> known =
        sql.first(
            "SELECT digest FROM digests WHERE run_id = ? AND host = ?",
            row -> Sql.decode(row.getBytes(1), NodeDigest.class),
            runId,
            digest.getHost());
    if (known.isEmpty() || Recount.supersedes(digest, known.get())) {
      sql.update(
          "INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?)",
          runId,
          digest.getHost(),
          now.toEpochMilli(),
          encoded);
    }
  }

  void add(NodeDetail detail, byte[] encoded) {
    List<RankRow> rows = detail.getRanks();
    IntSummaryStatistics ranks = rows.stream().mapToInt(RankRow::getRank).summaryStatistics();
    sql.update(
        """
        INSERT INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET
          (agent_start, sequence, received_at, first_rank, last_rank, ranks, ended_ranks, detail)
          = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
        WHERE (?3, ?4) > (agent_start, sequence)
        """,
        detail.getRunId(),
        detail.getHost(),
        detail.getAgentStartMillis(),
        detail.getSequence(),
        now.toEpochMilli(),
        ranks.getMin(),
        ranks.getMax(),
        rows.size(),
        rows.stream().filter(row -> ENDED.contains(row.getPhase())).count(),
        encoded);
  }

  /** The version stays, so the pipeline's next word on such a run, if any comes, takes over. */
  void closeOrphans(Instant receivedBefore) {
    List<String> orphans =
        sql.texts(
            """
            SELECT run_id FROM runs WHERE received_at < ? AND id IN (
              SELECT id FROM runs WHERE active = 1
              UNION SELECT run FROM findings INDEXED BY findings_open WHERE resolved_at IS NULL)
            """,
            receivedBefore.toEpochMilli());
    for (String runId : orphans) {
      Stored stored = find(runId).orElseThrow();
      RunSnapshot closed = RunSnapshot.newBuilder(stored.snapshot()).build();
      JobReport report = closed.getReport();
      if (RunColumns.isActive(report)) {
        report.setState(RunState.LOST);
        report.setRecentEfficiency(null);
      }
      report.getFindings().stream()
          .filter(finding -> finding.getResolvedAt() == null)
          .forEach(finding -> finding.setResolvedAt(now));
      store(report, Codec.encode(closed), stored);
    }
  }

  private Optional<Stored> find(String runId) {
    return sql.first(
        "SELECT id, snapshot, counted FROM runs JOIN reports ON run = id WHERE run_id = ?",
        row ->
            new Stored(
                row.getLong(1),
                Sql.decode(row.getBytes(2), RunSnapshot.class),
                Counted.from(row.getBytes(3))),
        runId);
  }

  private boolean hasExpired(JobReport report) {
    return report.getUpdatedAt().toEpochMilli() < sql.number("SELECT expired_before FROM cluster");
  }

  private long store(JobReport report, byte[] snapshot, @Nullable Stored stored) {
    JobReport previous = stored == null ? null : stored.snapshot().getReport();
    Counted counted = stored == null ? new Counted() : stored.counted();
    long id = storeColumns(report);
    counters.count(report, counted);
    sql.update(
        "INSERT INTO reports VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET counted = ?2, snapshot = ?3",
        id,
        counted.toBytes(),
        snapshot);
    daily.add(report);
    if (previous != null) {
      daily.remove(previous);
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
    return sql.number(
        """
        INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (run_id) DO UPDATE SET
          (active, job, job_id, user, account, partition_name, application, ranks, cores,
           recent_efficiency, started_at, updated_at, received_at, finding_kinds, badness)
          = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)
        RETURNING id
        """,
        report.getRunId(),
        RunColumns.isActive(report),
        report.getJob(),
        RunColumns.jobId(report),
        RunColumns.user(report.getIdentity()),
        report.getIdentity().getAccount(),
        report.getIdentity().getPartition(),
        report.getApplication(),
        report.getRanks(),
        report.getCores(),
        recent == null ? null : recent.getParallel(),
        report.getStartedAt().toEpochMilli(),
        report.getUpdatedAt().toEpochMilli(),
        now.toEpochMilli(),
        RunColumns.findingKinds(report),
        RunColumns.badness(report));
  }

  private void storeAliases(long id, JobReport report) {
    sql.update("DELETE FROM aliases WHERE run = ?", id);
    for (String alias : RunColumns.aliases(report)) {
      sql.update(
          "INSERT INTO aliases VALUES (?, ?, ?)", id, alias, report.getStartedAt().toEpochMilli());
    }
  }
}

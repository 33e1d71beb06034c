package org.laggard.server.ledger;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Owners;
import org.laggard.report.api.Share;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;

/** Runs, by filter or by any name that they go by. */
final class JobReader {
  private static final int OTHER_RUNS = 20;
  static final int SHORTEST_PREFIX = 6;
  private static final int COMPARABLE_CANDIDATES = 50;

  private final Handle sql;
  private final Share share;

  JobReader(Handle sql, Share share) {
    this.sql = sql;
    this.share = share;
  }

  List<JobSummary> list(JobFilter filter) {
    return JobSearch.ids(sql, filter, share).stream().map(id -> summary(report(id))).toList();
  }

  Optional<Job> job(String reference, int firstRank) {
    return find(reference).map(id -> job(id, reference, firstRank));
  }

  Optional<String> runId(String reference) {
    return find(reference)
        .map(
            id -> sql.select("SELECT run_id FROM runs WHERE id = ?", id).mapTo(String.class).one());
  }

  /** Of the latest earlier runs, one that finished, then one of the same size, then of one name. */
  Optional<JobSummary> lastComparable(String reference) {
    return find(reference).map(this::report).flatMap(this::lastComparable);
  }

  private Optional<JobSummary> lastComparable(JobReport run) {
    String query =
        """
        SELECT id FROM runs INDEXED BY runs_user
        WHERE active = 0 AND user = :user AND application IS :application AND started_at < :started AND %s
        ORDER BY started_at DESC LIMIT :limit
        """;
    return Shares.query(sql, query.formatted(Shares.HOLDS), share)
        .bind("user", Owners.name(run.getIdentity()))
        .bind("application", run.getApplication())
        .bind("started", run.getStartedAt().toEpochMilli())
        .bind("limit", COMPARABLE_CANDIDATES)
        .mapTo(Long.class)
        .list()
        .stream()
        .map(this::report)
        .max(
            Comparator.comparing((JobReport other) -> other.getState() == RunState.FINISHED)
                .thenComparing(other -> Objects.equals(other.getRanks(), run.getRanks()))
                .thenComparing(other -> other.getJob().equals(run.getJob()))
                .thenComparing(JobReport::getStartedAt))
        .map(JobReader::summary);
  }

  private Optional<Long> find(String reference) {
    return visible("SELECT id FROM runs WHERE run_id = :name AND %s", reference).stream()
        .findFirst()
        .or(() -> latest(reference).stream().findFirst())
        .or(() -> onlyRunStartingWith(reference));
  }

  private List<Long> latest(String alias) {
    return visible(
        """
        SELECT run FROM aliases CROSS JOIN runs ON id = run WHERE alias = :name AND %s
        ORDER BY aliases.started_at DESC, run DESC LIMIT :limit
        """,
        alias);
  }

  private Optional<Long> onlyRunStartingWith(String prefix) {
    if (prefix.length() < SHORTEST_PREFIX) {
      return Optional.empty();
    }
    List<Long> ids =
        visible(
            "SELECT id FROM runs WHERE run_id > :name AND run_id < :name || char(1114111) AND %s LIMIT 2",
            prefix);
    return ids.size() == 1 ? Optional.of(ids.get(0)) : Optional.empty();
  }

  /** Every way from a name to a run leads through here. */
  private List<Long> visible(String query, String name) {
    return Shares.query(sql, query.formatted(Shares.HOLDS), share)
        .bind("name", name)
        .bind("limit", OTHER_RUNS + 1)
        .mapTo(Long.class)
        .list();
  }

  private Job job(long id, String reference, int firstRank) {
    JobReport report = report(id);
    String alias =
        RunColumns.aliases(report).contains(reference) ? reference : RunColumns.jobId(report);
    List<JobSummary> others =
        latest(alias).stream()
            .filter(other -> other != id)
            .limit(OTHER_RUNS)
            .map(other -> summary(report(other)))
            .toList();
    var ranks = new RankReader(sql, report.getRunId());
    List<Job.Rank> page = ranks.page(firstRank);
    return new Job(
        report,
        page,
        ranks.firstRankAfterPage(firstRank),
        sql.select("SELECT host FROM run_hosts WHERE run = ? ORDER BY host", id)
            .mapTo(String.class)
            .list(),
        others,
        BatchReader.of(sql, report, share));
  }

  private JobReport report(long id) {
    JobReport report =
        sql.select("SELECT snapshot FROM reports WHERE run = ?", id)
            .mapTo(RunSnapshot.class)
            .one()
            .getReport();
    report.setComplete(
        report.getComplete() && new RankReader(sql, report.getRunId()).areFinal(report));
    return report;
  }

  private static JobSummary summary(JobReport report) {
    RunIdentity identity = report.getIdentity();
    return new JobSummary(
        report.getRunId(),
        report.getJob(),
        RunColumns.schedulerId(identity),
        identity.getRestartCount(),
        Owners.name(identity),
        identity.getAccount(),
        identity.getPartition(),
        report.getApplication(),
        report.getState(),
        report.getRanks(),
        report.getNodes(),
        report.getStartedAt(),
        report.getUpdatedAt(),
        report.getWallSeconds(),
        report.getComplete(),
        report.getEfficiency(),
        Causes.amount(report.getCoreHours().getUsed()),
        RunColumns.coreHoursLost(report),
        report.getCoreHours(),
        report.getWrittenBytes(),
        report.getFindings().stream().sorted(FindingReader.WORST_FIRST).toList());
  }
}

package org.laggard.server.ledger;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.HeatMap;
import org.laggard.report.api.Job;
import org.laggard.report.api.Queries;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankRow;
import org.laggard.schemas.RunState;

/** The ranks of one run, which are stored by node. */
final class RankReader {
  private final Sql sql;
  private final String runId;

  RankReader(Sql sql, String runId) {
    this.sql = sql;
    this.runId = runId;
  }

  /** Whether the last figures of every rank that was recorded have arrived. */
  boolean areFinal(JobReport report) {
    boolean someMayBeMissing =
        report.getState() != RunState.FINISHED || !report.getUnrecorded().isEmpty();
    int expected = report.getRanks() == null || someMayBeMissing ? 0 : report.getRanks();
    // Without a single call, the processes may not have been MPI ranks at all.
    int least = report.getCalls().isEmpty() ? 0 : Math.max(1, expected);
    return sql.number(
            """
            SELECT total(ended_ranks) = total(ranks) AND total(ranks) >= ?
            FROM details WHERE run_id = ?
            """,
            least,
            runId)
        == 1;
  }

  List<Job.Rank> page(int firstRank) {
    long lastRank = lastOfPage(firstRank);
    List<Job.Rank> page = new ArrayList<>();
    forEachNode(
        firstRank,
        lastRank,
        node ->
            node.getRanks().stream()
                .filter(row -> row.getRank() >= firstRank && row.getRank() <= lastRank)
                .forEach(row -> page.add(rank(row))));
    page.sort(Comparator.comparingInt(Job.Rank::rank));
    return page;
  }

  @Nullable Integer firstRankAfterPage(int firstRank) {
    long next =
        sql.number(
            "SELECT max(?1, min(first_rank)) FROM details WHERE run_id = ?2 AND last_rank >= ?1",
            lastOfPage(firstRank) + 1,
            runId);
    return next == 0 ? null : (int) next;
  }

  HeatMap heatMap(int firstRank, int lastRank, int maxRows) {
    long highest = sql.number("SELECT max(last_rank) FROM details WHERE run_id = ?", runId);
    var grid = new HeatGrid(firstRank, (int) Math.min(lastRank, highest), maxRows);
    forEachNode(firstRank, lastRank, grid::add);
    return grid.toHeatMap();
  }

  private static long lastOfPage(int firstRank) {
    return (long) firstRank + Queries.RANKS_PER_PAGE - 1;
  }

  private void forEachNode(long firstRank, long lastRank, Consumer<NodeDetail> action) {
    sql.forEach(
        "SELECT detail FROM details WHERE run_id = ? AND last_rank >= ? AND first_rank <= ?",
        row -> action.accept(Sql.decode(row.getBytes(1), NodeDetail.class)),
        runId,
        firstRank,
        lastRank);
  }

  private static Job.Rank rank(RankRow row) {
    return new Job.Rank(
        row.getRank(),
        row.getHost(),
        row.getUsefulSeconds(),
        row.getMpiSeconds(),
        row.getFileSeconds(),
        row.getStoppedSeconds(),
        row.getPhase(),
        row.getCores(),
        row.getAllowedCpus());
  }
}

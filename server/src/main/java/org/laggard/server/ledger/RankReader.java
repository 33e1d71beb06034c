package org.laggard.server.ledger;

import java.util.Comparator;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;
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
  private final Handle sql;
  private final String runId;

  RankReader(Handle sql, String runId) {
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
    String query =
        """
        SELECT total(ended_ranks) = total(ranks) AND total(ranks) >= ? FROM details WHERE run_id = ?
        """;
    return sql.select(query, least, runId).mapTo(boolean.class).one();
  }

  List<Job.Rank> page(int firstRank) {
    long lastRank = lastOfPage(firstRank);
    return nodes(firstRank, lastRank).list().stream()
        .flatMap(node -> node.getRanks().stream())
        .filter(row -> row.getRank() >= firstRank && row.getRank() <= lastRank)
        .map(RankReader::rank)
        .sorted(Comparator.comparingInt(Job.Rank::rank))
        .toList();
  }

  @Nullable Integer firstRankAfterPage(int firstRank) {
    String query =
        "SELECT max(?, min(first_rank)) FROM details WHERE run_id = ? AND last_rank >= ?";
    long after = lastOfPage(firstRank) + 1;
    return sql.select(query, after, runId, after).mapTo(Integer.class).one();
  }

  HeatMap heatMap(int firstRank, int lastRank, int maxRows) {
    String query = "SELECT max(last_rank) FROM details WHERE run_id = ?";
    int highest = sql.select(query, runId).mapTo(int.class).one();
    var grid = new HeatGrid(firstRank, Math.min(lastRank, highest), maxRows);
    nodes(firstRank, lastRank).forEach(grid::add);
    return grid.toHeatMap();
  }

  private static long lastOfPage(int firstRank) {
    return (long) firstRank + Queries.RANKS_PER_PAGE - 1;
  }

  private ResultIterable<NodeDetail> nodes(long firstRank, long lastRank) {
    String query =
        "SELECT detail FROM details WHERE run_id = ? AND last_rank >= ? AND first_rank <= ?";
    return sql.select(query, runId, firstRank, lastRank).mapTo(NodeDetail.class);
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
        row.getAllowedCpus(),
        row.getOrdinaryIo());
  }
}

package org.laggard.analysis.run;

import java.util.ArrayList;
import java.util.List;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankRow;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.state.NodeMemory;

/** The figures by rank, which go to the server straight from each node. */
final class NodeDetails {
  /** What one node may cost the server in an average interval. */
  private static final int RANK_ROWS_PER_SAMPLE = 12;

  private NodeDetails() {}

  /** Every sample for a few ranks; for a full node the first, the last and one in about ten. */
  static boolean isDue(NodeMemory memory, RunSample run) {
    int ranks = run.getRanks().size();
    int period = (ranks + RANK_ROWS_PER_SAMPLE - 1) / RANK_ROWS_PER_SAMPLE;
    return ranks > 0
        && (run.getLast()
            || memory.getSamples() == 1
            // Spread by host, or all nodes of a large job would send theirs in the same interval.
            || Math.floorMod(memory.getSamples() + run.getRanks().get(0).getRank() / ranks, period)
                == 0);
  }

  static NodeDetail of(NodeMemory memory, Sample sample, RunSample run) {
    List<RankSample> ranks = run.getRanks();
    var rows = new ArrayList<RankRow>(ranks.size());
    for (int i = 0; i < ranks.size(); i++) {
      RankSample rank = ranks.get(i);
      boolean started = rank.getInitLeftNanos() != null;
      rows.add(
          new RankRow(
              rank.getRank(),
              sample.getHost(),
              started ? UsefulTime.usefulSeconds(rank) : null,
              started ? UsefulTime.mpiSeconds(rank) : null,
              started ? rank.getFileNanos() / 1e9 : null,
              rank.getPhase(),
              rank.getCores(),
              rank.getAllowedCpus(),
              HeatColumns.row(memory.getHeat(), i, ranks.size()),
              started ? UsefulTime.stoppedSeconds(rank) : null,
              OrdinaryFileTime.ofRank(rank)));
    }
    return new NodeDetail(
        run.getIdentity().getRunId(),
        sample.getHost(),
        sample.getAgentStartMillis(),
        sample.getSequence(),
        memory.getHeat().getColumnSeconds(),
        rows);
  }
}

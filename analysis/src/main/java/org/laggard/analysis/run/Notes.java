package org.laggard.analysis.run;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.Note;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** Says what of a run went unrecorded. */
final class Notes {
  private Notes() {}

  static List<Note> of(List<NodeDigest> nodes, long unheardRanks) {
    var counts = new EnumMap<GapReason, Long>(GapReason.class);
    for (NodeDigest node : nodes) {
      for (Gap gap : node.getGaps()) {
        counts.merge(gap.getReason(), gap.getCount(), Long::sum);
      }
    }
    if (unheardRanks > 0) {
      counts.put(GapReason.UNHEARD_RANKS, unheardRanks);
    }
    var notes = new ArrayList<Note>();
    counts.forEach((reason, count) -> notes.add(new Note(reason, text(reason, count))));
    return notes;
  }

  private static String text(GapReason reason, long count) {
    String ranks = Units.count(count, "rank");
    return switch (reason) {
      case UNKNOWN_MPI ->
          "The calls of "
              + ranks
              + " went unrecorded, as the probe does not know this MPI library.";
      case NO_FILE ->
          "Nothing was recorded of "
              + ranks
              + ", so the totals are too low: the probe found no room for its file, as happens"
              + " when a node's agent has been down for long. Run 'laggard doctor' on the node.";
      case UNREADABLE_FILE ->
          "The figures of " + ranks + " are left out, as the probe's file was damaged.";
      case TABLE_FULL ->
          "A table in the probe filled up on "
              + ranks
              + ", so some transfers or peers are missing"
              + " from the detail.";
      case SPAWNED_PROCESSES -> "Processes started with MPI_Comm_spawn are not in this report.";
      case MPI_SESSION -> "Calls made through MPI sessions by " + ranks + " went unrecorded.";
      case SPOOL_FULL ->
          "While Kafka was away, a full spool lost "
              + Units.count(count, "record")
              + ". Later"
              + " records make up the totals, but not the detail over time.";
      case UNHEARD_RANKS ->
          "Nothing has been heard of "
              + ranks
              + ": a node has no working agent, or the probe could"
              + " not record there. Run 'laggard doctor' on the job's nodes.";
      case UNKNOWN ->
          "Part of this run went unrecorded, for a reason that this release cannot name.";
    };
  }
}

package org.laggard.bench.scoreboard;

import static org.laggard.schemas.FindingKind.BAD_NODE;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.laggard.schemas.Explained;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;

/**
 * A {@code bad_node} finding, when it first showed.
 *
 * @param jobs those whose findings it rested on
 */
record Accusation(String host, Set<String> jobs, long seenMillis) {
  /** Adds the snapshot's new ones to those that are known by their findings' ids. */
  static void note(
      Map<String, Accusation> known,
      FleetSnapshot snapshot,
      Map<String, String> jobsByRunId,
      long nowMillis) {
    for (Finding finding : snapshot.getFindings()) {
      if (finding.getKind() == BAD_NODE && !known.containsKey(finding.getId())) {
        var jobs = new TreeSet<String>();
        for (Explained witness : snapshot.getExplained()) {
          if (witness.getFleetFindingId().equals(finding.getId())) {
            jobs.add(jobsByRunId.getOrDefault(witness.getRunId(), witness.getRunId()));
          }
        }
        known.put(finding.getId(), new Accusation(finding.getHosts().get(0), jobs, nowMillis));
      }
    }
  }
}

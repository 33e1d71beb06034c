package org.laggard.bench.scoreboard;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

/**
 * A finding as an onlooker saw it over time. It holds everybody who was ever blamed.
 *
 * @param seenMillis when it first showed
 * @param goneMillis when it showed as resolved, for good
 * @param function the first that it ever named first, and {@code namedMillis} when
 * @param reopened it showed as resolved, and then as open again
 */
record Sighting(
    FindingKind kind,
    boolean critical,
    Set<Integer> ranks,
    Set<String> hosts,
    String summary,
    long seenMillis,
    @Nullable Long goneMillis,
    @Nullable String function,
    long namedMillis,
    boolean reopened) {

  /** Brings the verdicts, by their findings' ids, up to date with a report. */
  static void note(Map<String, Sighting> verdicts, List<Finding> findings, long nowMillis) {
    for (Finding finding : findings) {
      var now =
          new Sighting(
              finding.getKind(),
              finding.getSeverity() == Severity.CRITICAL,
              new TreeSet<>(finding.getRanks()),
              new TreeSet<>(finding.getHosts()),
              finding.getSummary(),
              nowMillis,
              finding.getResolvedAt() == null ? null : nowMillis,
              finding.getCode().isEmpty()
                  ? null
                  : CodePlaces.name(CodePlaces.of(finding.getCode().get(0))),
              nowMillis,
              false);
      verdicts.merge(finding.getId(), now, Sighting::followedBy);
    }
  }

  private Sighting followedBy(Sighting later) {
    later.ranks.addAll(ranks);
    later.hosts.addAll(hosts);
    Long gone = goneMillis != null && later.goneMillis != null ? goneMillis : later.goneMillis;
    return new Sighting(
        kind,
        critical || later.critical,
        later.ranks,
        later.hosts,
        summary,
        seenMillis,
        gone,
        function != null ? function : later.function,
        function != null ? namedMillis : later.namedMillis,
        reopened || (goneMillis != null && later.goneMillis == null));
  }
}

package org.laggard.analysis.detect;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.peers.Track;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** The ranks that a finding blames and their hosts, in the order added. */
public final class Culprits {
  private final Set<String> hosts = new LinkedHashSet<>();
  private final Set<Integer> ranks = new LinkedHashSet<>();

  public void add(String host, int rank) {
    hosts.add(host);
    ranks.add(rank);
  }

  public void add(String host, List<Integer> itsRanks) {
    itsRanks.forEach(rank -> add(host, rank));
  }

  public void add(Track track) {
    add(track.node.getHost(), track.rankList());
  }

  public void addHost(String host) {
    hosts.add(host);
  }

  public static List<Integer> ranksOf(NodeDigest node) {
    return RankRanges.ranks(node.getRankRanges());
  }

  public boolean isEmpty() {
    return hosts.isEmpty();
  }

  /** Whether every rank of a host with several is to blame. */
  public boolean coverAWholeHost(List<NodeDigest> nodes) {
    return nodes.stream()
        .filter(node -> hosts.contains(node.getHost()) && node.getTotal().getRanks() > 1)
        .anyMatch(node -> ranks.containsAll(ranksOf(node)));
  }

  /** Whether the blame follows the hosts: it falls on every rank of each, and on no other. */
  public boolean fillTheirHosts(List<NodeDigest> nodes) {
    return nodes.stream()
        .filter(node -> hosts.contains(node.getHost()))
        .allMatch(node -> ranks.containsAll(ranksOf(node)));
  }

  public int ranks() {
    return ranks.size();
  }

  /** "Rank 2 on n2 waits", "Ranks 2 and 3 on n2 wait". */
  public String with(String singularVerb, String pluralVerb) {
    boolean one = ranks.size() == 1;
    return "%s %s on %s %s"
        .formatted(
            one ? "Rank" : "Ranks",
            Units.list(ranks),
            Units.list(hosts),
            one ? singularVerb : pluralVerb);
  }

  public String their() {
    return ranks.size() == 1 ? "its" : "their";
  }

  public Suspicion blame(
      FindingKind kind,
      Severity severity,
      String summary,
      List<Evidence> evidence,
      String advice,
      double coreHoursLost) {
    return new Suspicion(
        kind,
        severity,
        List.copyOf(hosts),
        List.copyOf(ranks),
        summary,
        evidence,
        advice,
        coreHoursLost);
  }
}

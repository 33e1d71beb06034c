package org.laggard.analysis.code;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.NodeCode;
import org.laggard.schemas.RankProfile;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.state.NodeDigest;

/**
 * The functions in which culprits spend more than the other ranks. A function's time includes its
 * nearest callees, so its callers and its helpers show much the same excess. Of those, the one that
 * tells most comes first: the innermost that the others hardly run.
 */
final class Difference {
  /** A share that rounds to 0%. */
  static final double NEXT_TO_NONE = 0.005;

  private static final int MOST_LISTED = 5;

  /** Less of the time is not worth a look at the code. */
  private static final double LEAST_EXCESS = 0.05;

  /** Standard errors that the largest of a few dozen chance differences does not reach. */
  private static final double BEYOND_CHANCE = 3;

  /** An excess of this part of the largest is the same excess, seen at another depth. */
  private static final double ALIKE = 0.7;

  private Difference() {}

  static List<CodeShare> of(Suspicion suspicion, List<NodeDigest> nodes, boolean lately) {
    var culprits = new Pool(lately);
    var peers = new Pool(lately);
    Set<Integer> blamed = Set.copyOf(suspicion.ranks());
    Set<String> hosts = Set.copyOf(suspicion.hosts());
    for (NodeDigest node : nodes) {
      NodeCode code = node.getCode();
      if (code != null) {
        long here =
            hosts.contains(node.getHost())
                ? blamed.stream()
                    .filter(rank -> RankRanges.holds(node.getRankRanges(), rank))
                    .count()
                : 0;
        sort(code.getProfiles(), blamed, (int) here, culprits, peers);
      }
    }
    if (peers.samples() == 0) {
      return List.of();
    }
    ToDoubleFunction<CodePlace> excess =
        function -> culprits.share(function) - peers.shareAtMost(function);
    List<CodePlace> found =
        culprits.functions().stream()
            .filter(
                function ->
                    excess.applyAsDouble(function) >= leastExcess(culprits, peers, function))
            .toList();
    double largest = found.stream().mapToDouble(excess).max().orElse(0);
    Predicate<CodePlace> leads = function -> excess.applyAsDouble(function) >= ALIKE * largest;
    Predicate<CodePlace> theirOwn =
        function -> peers.share(function) <= (1 - ALIKE) / 2 * culprits.share(function);
    return found.stream()
        .sorted(
            Comparator.comparing((CodePlace function) -> !leads.test(function))
                .thenComparing(function -> !(leads.test(function) && theirOwn.test(function)))
                .thenComparingDouble(
                    function ->
                        leads.test(function)
                            ? culprits.use(function).getDepth()
                            : -excess.applyAsDouble(function)))
        .limit(MOST_LISTED)
        .map(function -> compared(function, culprits, peers))
        .toList();
  }

  private static CodeShare compared(CodePlace function, Pool culprits, Pool peers) {
    CodeShare compared =
        CodePlaces.share(
            culprits.use(function).getPlace(),
            culprits.use(function).getActivity(),
            culprits.share(function),
            peers.share(function),
            culprits.earlierShare(function));
    if (peers.shareAtMost(function) - peers.share(function) >= NEXT_TO_NONE) {
      compared.setPeerShareAtMost(peers.shareAtMost(function));
    }
    return compared;
  }

  /** The rest of a node counts with whichever most of it are. */
  private static void sort(
      List<RankProfile> profiles, Set<Integer> blamed, int blamedHere, Pool culprits, Pool peers) {
    long singledOut =
        profiles.stream()
            .map(RankProfile::getRank)
            .filter(rank -> rank != null && blamed.contains(rank))
            .count();
    for (RankProfile profile : profiles) {
      Integer rank = profile.getRank();
      boolean guilty =
          rank != null ? blamed.contains(rank) : 2 * (blamedHere - singledOut) > profile.getRanks();
      (guilty ? culprits : peers).add(profile, profile.getRanks());
    }
  }

  private static double leastExcess(Pool culprits, Pool peers, CodePlace function) {
    return Math.max(
        LEAST_EXCESS,
        BEYOND_CHANCE * Math.sqrt(variance(culprits, function) + variance(peers, function)));
  }

  /** Even a function in all samples or in none is uncertain by one of them. */
  private static double variance(Pool pool, CodePlace function) {
    double share = pool.share(function);
    return (share * (1 - share) + 1 / pool.samples()) / pool.samples();
  }
}

package org.laggard.agent.run;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** So many cores that a rank wants, among those it may run on. */
record CoreClaim(int wanted, BitSet allowed) {
  /**
   * What each claim gets. A claim is spread evenly over its cores, and a core that is wanted more
   * than once is divided, so together they never get more than there is.
   */
  static Map<CoreClaim, Double> divide(Collection<CoreClaim> claims) {
    var counts = new HashMap<CoreClaim, Integer>();
    claims.forEach(claim -> counts.merge(claim, 1, Integer::sum));
    double[] demand =
        new double[claims.stream().mapToInt(claim -> claim.allowed.length()).max().orElse(0)];
    counts.forEach(
        (claim, count) ->
            claim.allowed.stream().forEach(core -> demand[core] += count * claim.each()));
    var shares = new HashMap<CoreClaim, Double>();
    for (CoreClaim claim : counts.keySet()) {
      double share =
          claim.allowed.stream()
              .mapToDouble(core -> claim.each() / Math.max(1, demand[core]))
              .sum();
      // Rounding errors would show a whole core as slightly less.
      shares.put(claim, Math.rint(share * 1e9) / 1e9);
    }
    return shares;
  }

  private double each() {
    return (double) wanted / allowed.cardinality();
  }
}

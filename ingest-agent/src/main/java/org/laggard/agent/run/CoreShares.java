package org.laggard.agent.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.node.Topology;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

/**
 * Deals a node's cores out to one run's ranks. The ranks of a launch share for all of their time,
 * even if none was seen alive. Other launches come and go, so what they take is averaged over time.
 */
final class CoreShares {
  private double unsharedFraction = 1;
  private double latestFraction = 1;
  private long averagedNanos;
  private List<CoreClaim> activeClaims = List.of();

  CoreShares(@Nullable RunSample remembered) {
    if (remembered != null) {
      unsharedFraction = remembered.getUnsharedFraction();
      latestFraction = unsharedFraction;
      averagedNanos = longestNanos(remembered.getRanks());
    }
  }

  double unsharedFraction() {
    return unsharedFraction;
  }

  /** Those of the ranks that were alive and not stopped at the latest sample. */
  List<CoreClaim> activeClaims() {
    return activeClaims;
  }

  /** Copies of the recorded ranks' samples, with their shares. */
  List<RankSample> deal(List<Rank> ranks, Topology topology, List<CoreClaim> otherRuns) {
    var launches = new HashMap<String, List<Rank>>();
    ranks.stream()
        .filter(rank -> rank.sample() != null)
        .forEach(
            rank -> launches.computeIfAbsent(rank.launch(), id -> new ArrayList<>()).add(rank));
    var samples = new ArrayList<RankSample>();
    var active = new ArrayList<CoreClaim>();
    double activeCores = 0;
    for (List<Rank> launch : launches.values()) {
      List<CoreClaim> claims = launch.stream().map(rank -> rank.claim(topology)).toList();
      Map<CoreClaim, Double> shares = CoreClaim.divide(claims);
      for (int i = 0; i < launch.size(); i++) {
        Double share = requireNonNull(shares.get(claims.get(i)));
        RankSample sample = requireNonNull(launch.get(i).sample());
        samples.add(RankSample.newBuilder(sample).setCoreShare(share).build());
        if (launch.get(i).isActive()) {
          active.add(claims.get(i));
          activeCores += share;
        }
      }
    }
    activeClaims = active;
    average(activeCores, otherRuns, longestNanos(samples));
    for (RankSample sample : samples) {
      double share = requireNonNull(sample.getCoreShare()) * unsharedFraction;
      sample.setCoreShare(share);
      sample.setCores(Math.max(1, (int) share));
    }
    return samples;
  }

  private void average(double activeCores, List<CoreClaim> otherRuns, long elapsedNanos) {
    if (activeCores > 0) {
      var everyone = new ArrayList<>(otherRuns);
      everyone.addAll(activeClaims);
      Map<CoreClaim, Double> shares = CoreClaim.divide(everyone);
      double left = 0;
      for (CoreClaim claim : activeClaims) {
        left += requireNonNull(shares.get(claim));
      }
      latestFraction = Math.min(1, left / activeCores);
    }
    if (elapsedNanos > averagedNanos) {
      double weight = 1 - (double) averagedNanos / elapsedNanos;
      unsharedFraction += weight * (latestFraction - unsharedFraction);
      averagedNanos = elapsedNanos;
    }
  }

  private static long longestNanos(List<RankSample> ranks) {
    return ranks.stream().mapToLong(RankSample::getElapsedNanos).max().orElse(0);
  }
}

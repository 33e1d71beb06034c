package org.laggard.analysis.code;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.FunctionUse;
import org.laggard.schemas.RankProfile;

/** The profiles of some ranks, as one. */
final class Pool {
  private final Map<CodePlace, Double> shares = new LinkedHashMap<>();
  private final Map<CodePlace, Double> earlierShares = new HashMap<>();
  private final Map<CodePlace, FunctionUse> heaviest = new HashMap<>();
  private final Map<CodePlace, Double> cutoffsOfThoseListing = new HashMap<>();
  private final boolean lately;
  private double cutoffs;
  private double ranks;
  private double ranksWithAPast;
  private double samples;

  /** Of the latest seconds, or else of all that are remembered. */
  Pool(boolean lately) {
    this.lately = lately;
  }

  /** The profile stands for so many of the pool's ranks. */
  void add(RankProfile profile, int count) {
    int taken = lately ? profile.getLatelySamples() : profile.getOverallSamples();
    if (count <= 0 || taken == 0) {
      return;
    }
    ranks += count;
    samples += taken;
    ranksWithAPast +=
        profile.getFunctions().stream().anyMatch(use -> use.getBefore() != null) ? count : 0;
    double cutoff = count * cutoff(profile);
    cutoffs += cutoff;
    for (FunctionUse use : profile.getFunctions()) {
      CodePlace function = CodePlaces.function(use.getPlace());
      shares.merge(function, count * share(use), Double::sum);
      cutoffsOfThoseListing.merge(function, cutoff, Double::sum);
      earlierShares.merge(
          function, count * (double) Objects.requireNonNullElse(use.getBefore(), 0f), Double::sum);
      heaviest.merge(function, use, (a, b) -> share(a) >= share(b) ? a : b);
    }
  }

  Set<CodePlace> functions() {
    return shares.keySet();
  }

  double samples() {
    return samples;
  }

  double share(CodePlace function) {
    return shares.getOrDefault(function, 0.0) / Math.max(1, ranks);
  }

  /** Were it just too light to be listed, in every profile that lacks it. */
  double shareAtMost(CodePlace function) {
    return share(function)
        + (cutoffs - cutoffsOfThoseListing.getOrDefault(function, 0.0)) / Math.max(1, ranks);
  }

  @Nullable Double earlierShare(CodePlace function) {
    return lately && ranksWithAPast > 0
        ? earlierShares.getOrDefault(function, 0.0) / ranksWithAPast
        : null;
  }

  /** As the rank that spends most in it has it. */
  FunctionUse use(CodePlace function) {
    return Objects.requireNonNull(heaviest.get(function));
  }

  /** The greatest share that a function can have and be left out. */
  private static double cutoff(RankProfile profile) {
    return profile.getFunctions().size() < CodePlaces.MOST_IN_A_PROFILE
        ? 0
        : profile.getFunctions().stream()
            .mapToDouble(use -> Math.max(use.getLately(), use.getOverall()))
            .min()
            .orElseThrow();
  }

  private double share(FunctionUse use) {
    return lately ? use.getLately() : use.getOverall();
  }
}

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
  private final boolean lately;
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
    for (FunctionUse use : profile.getFunctions()) {
      CodePlace function = CodePlaces.function(use.getPlace());
      shares.merge(function, count * share(use), Double::sum);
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

  @Nullable Double earlierShare(CodePlace function) {
    return lately && ranksWithAPast > 0
        ? earlierShares.getOrDefault(function, 0.0) / ranksWithAPast
        : null;
  }

  /** As the rank that spends most in it has it. */
  FunctionUse use(CodePlace function) {
    return Objects.requireNonNull(heaviest.get(function));
  }

  private double share(FunctionUse use) {
    return lately ? use.getLately() : use.getOverall();
  }
}

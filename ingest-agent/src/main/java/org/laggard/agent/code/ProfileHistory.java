package org.laggard.agent.code;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.FunctionUse;
import org.laggard.schemas.RankProfile;

/** The samples of one rank, or of several that are alike: lately, and before. */
final class ProfileHistory {
  /** The time for which a symptom has lasted when it becomes a finding. */
  private static final long LATELY_NANOS = Duration.ofSeconds(10).toNanos();

  /** Such a finding's fault had not begun so long ago. */
  private static final long BEFORE_NANOS = Duration.ofSeconds(18).toNanos();

  /** As long as the detectors remember. */
  private static final long MEMORY_NANOS = Duration.ofMinutes(15).toNanos();

  private record Window(long endedNanos, Tallies tallies) {}

  private final Deque<Window> recent = new ArrayDeque<>();
  private Tallies before = new Tallies();
  private long fadedNanos;

  void add(Tallies window, long nowNanos) {
    recent.add(new Window(nowNanos, window));
    while (nowNanos - recent.getFirst().endedNanos() > BEFORE_NANOS) {
      before.add(recent.removeFirst().tallies(), 1);
    }
    if (nowNanos - fadedNanos > MEMORY_NANOS) {
      var faded = new Tallies();
      faded.add(before, 1 / Math.E);
      before = faded;
      fadedNanos = nowNanos;
    }
  }

  /** {@code alike} stands for the past of a rank that was not watched on its own then. */
  RankProfile profile(@Nullable Integer rank, int ranks, ProfileHistory alike) {
    var lately = new Tallies();
    var overall = new Tallies();
    overall.add(before, 1);
    for (Window window : recent) {
      overall.add(window.tallies(), 1);
      if (recent.getLast().endedNanos() - window.endedNanos() < LATELY_NANOS) {
        lately.add(window.tallies(), 1);
      }
    }
    Tallies past = before.watchedNanos > 0 ? before : alike.before;
    Map<CodePlace, Usage> now = lately.byFunction();
    Map<CodePlace, Usage> then = past.byFunction();
    var uses = new ArrayList<FunctionUse>();
    overall
        .byFunction()
        .forEach(
            (function, all) -> {
              Usage telling = now.getOrDefault(function, all);
              uses.add(
                  new FunctionUse(
                      telling.in(function),
                      telling.activity(),
                      share(lately, now.get(function)),
                      share(overall, all),
                      past.watchedNanos > 0 ? share(past, then.get(function)) : null,
                      (float) telling.depth()));
            });
    uses.sort(Comparator.comparingDouble(use -> -Math.max(use.getLately(), use.getOverall())));
    return new RankProfile(
        rank,
        ranks,
        (int) lately.samples,
        (int) overall.samples,
        uses.stream().limit(CodePlaces.MOST_IN_A_PROFILE).toList());
  }

  private static float share(Tallies tallies, @Nullable Usage usage) {
    return usage == null ? 0 : (float) tallies.share(usage.nanos);
  }
}

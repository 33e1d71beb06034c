package org.laggard.schemas;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Joins the ranks that stand at one place, first on each node and then across the job. */
public final class StackGroups {
  /** With one more for all others, they fit a screen. */
  private static final int SMALLEST_KEPT = 4;

  private static final int LARGEST_KEPT = 3;
  private static final int MOST_RANGES = 64;

  /** Bounds the work on ranks that are all over the place. */
  private static final int MOST_COMPARED = 64;

  private static final Comparator<StackGroup> SMALLEST_FIRST =
      comparing(StackGroup::getCount).thenComparing(StackGroups::firstRank);

  private record Key(Activity activity, @Nullable String call, List<CodePlace> frames) {
    /** The line at which a rank computes changes all the time. */
    static Key of(StackGroup group) {
      var frames = new ArrayList<>(group.getFrames());
      if (group.getActivity() == Activity.COMPUTING && !frames.isEmpty()) {
        frames.set(0, CodePlaces.function(frames.get(0)));
      }
      return new Key(group.getActivity(), group.getCall(), frames);
    }

    /** Of some ranks only the call site is known, or a stack that was cut short. */
    boolean begins(Key longer) {
      return activity == longer.activity
          && Objects.equals(call, longer.call)
          && !frames.isEmpty()
          && frames.size() < longer.frames.size()
          && frames.equals(longer.frames.subList(0, frames.size()));
    }
  }

  private StackGroups() {}

  /**
   * Smallest first. Those that are neither among the smallest nor the largest come last, as one.
   */
  public static List<StackGroup> reduce(List<StackGroup> groups) {
    Map<Key, List<StackGroup>> byKey = new LinkedHashMap<>();
    groups.forEach(
        group -> byKey.computeIfAbsent(Key.of(group), key -> new ArrayList<>()).add(group));
    for (Key key : byKey.size() <= MOST_COMPARED ? List.copyOf(byKey.keySet()) : List.<Key>of()) {
      List<Key> longer = byKey.keySet().stream().filter(key::begins).toList();
      if (longer.size() == 1) {
        Objects.requireNonNull(byKey.get(longer.get(0)))
            .addAll(Objects.requireNonNull(byKey.remove(key)));
      }
    }
    var kept = new ArrayList<StackGroup>();
    var others = new ArrayList<StackGroup>();
    byKey.values().forEach(alike -> (isTheRest(alike.get(0)) ? others : kept).add(join(alike)));
    kept.sort(SMALLEST_FIRST);
    if (kept.size() > SMALLEST_KEPT + LARGEST_KEPT) {
      List<StackGroup> middle = kept.subList(SMALLEST_KEPT, kept.size() - LARGEST_KEPT);
      others.addAll(middle);
      middle.clear();
    }
    if (!others.isEmpty()) {
      StackGroup rest = join(others);
      rest.setActivity(Activity.UNKNOWN);
      rest.setCall(null);
      rest.setFrames(List.of());
      kept.add(rest);
    }
    return kept;
  }

  public static boolean isTheRest(StackGroup group) {
    return group.getActivity() == Activity.UNKNOWN;
  }

  public static int firstRank(StackGroup group) {
    return group.getRankRanges().isEmpty() ? Integer.MAX_VALUE : group.getRankRanges().get(0);
  }

  private static StackGroup join(List<StackGroup> alike) {
    StackGroup model = alike.get(0);
    StackGroup first = alike.stream().min(comparing(StackGroups::firstRank)).orElseThrow();
    return new StackGroup(
        alike.stream().mapToInt(StackGroup::getCount).sum(),
        RankRanges.union(alike.stream().map(StackGroup::getRankRanges).toList(), MOST_RANGES),
        first.getHost(),
        first.getPid(),
        model.getActivity(),
        model.getCall(),
        model.getFrames(),
        (float) alike.stream().mapToDouble(StackGroup::getAgeSeconds).max().orElse(0));
  }
}

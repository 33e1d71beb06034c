package org.laggard.report.content;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.schemas.Units;
import org.laggard.schemas.codec.RecordJson;

/** Who could gain most. Communication is left out, as it may be needed, and so is suspension. */
public final class Gains {
  private static final int MOST_LISTED = 10;

  private static final Map<TimeSpent, String> ADVICE =
      new EnumMap<>(
          Map.of(
              TimeSpent.IMBALANCE, "Spread the work more evenly, or use fewer ranks.",
              TimeSpent.IO, "Write less often, in binary, and from all ranks.",
              TimeSpent.STARTUP,
                  "Do more in each launch, and look for slow_launch and slow_init findings.",
              TimeSpent.STALL, "Cancel hung jobs sooner, and ask for a shorter time limit."));

  private Gains() {}

  public static List<Capacity.Gain> of(List<Capacity.Group> groups, List<Capacity.Group> before) {
    Map<@Nullable String, Double> earlier = new HashMap<>();
    before.forEach(group -> earlier.put(group.name(), avoidable(group)));
    return groups.stream()
        .filter(group -> avoidable(group) > 0)
        .sorted(Comparator.comparingDouble(Gains::avoidable).reversed())
        .limit(MOST_LISTED)
        .map(
            group ->
                new Capacity.Gain(
                    group.name(),
                    avoidable(group),
                    group.usage().coreHours().getUsed(),
                    RecordJson.name(mainCause(group)),
                    earlier.get(group.name())))
        .toList();
  }

  /** {@code filters} are those that the figures were made with, which the links keep. */
  public static Section section(Capacity capacity, Map<String, String> filters) {
    String by = Wording.words(capacity.by());
    Table table =
        new Table()
            .text(Wording.capitalised(by))
            .number("Could gain", "Of its use", "Period before")
            .text("Mostly")
            .prose("Try");
    var names =
        new ShortNames(
            capacity.gains().stream().map(Capacity.Gain::name).filter(Objects::nonNull).toList());
    for (Capacity.Gain gain : capacity.gains()) {
      TimeSpent cause = TimeSpent.valueOf(gain.cause().toUpperCase(Locale.ROOT));
      String name = gain.name();
      Double before = gain.previousCoreHours();
      table.row(
          name == null
              ? CapacityText.NO_NAME
              : Cell.of(names.of(name)).linked(worstJobs(capacity, filters, name)),
          Units.number(gain.coreHours()),
          Cell.share(gain.coreHours(), gain.usedCoreHours()),
          before == null ? null : Units.number(before),
          cause.label(),
          ADVICE.get(cause));
    }
    Section section = new Section("Who could gain most, in core-hours").show(table);
    return capacity.gains().isEmpty()
        ? section
        : section.say(
            "This is at most all imbalance, I/O, start-up and stalls. `laggard jobs --%s NAME --since %s` lists the worst jobs."
                .formatted(by, capacity.from()));
  }

  private static String worstJobs(Capacity capacity, Map<String, String> filters, String name) {
    Map<String, String> query = new TreeMap<>(filters);
    query
        .keySet()
        .retainAll(Stream.of(CapacityQuery.Group.values()).map(RecordJson::name).toList());
    query.put(RecordJson.name(capacity.by()), name);
    query.put("since", capacity.from().toString());
    query.put("until", capacity.to().plusDays(1).toString());
    return Links.withQuery("jobs", query);
  }

  private static double avoidable(Capacity.Group group) {
    return ADVICE.keySet().stream().mapToDouble(part -> part.of(group.usage().coreHours())).sum();
  }

  private static TimeSpent mainCause(Capacity.Group group) {
    return Collections.max(
        ADVICE.keySet(), Comparator.comparingDouble(part -> part.of(group.usage().coreHours())));
  }
}

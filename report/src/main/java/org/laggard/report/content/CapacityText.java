package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.laggard.report.api.Capacity;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Units;

/** Where a period's core-hours went, and whether that is getting worse. */
public record CapacityText(Capacity capacity) {
  public static final String NO_NAME = "(none)";
  public static final String THE_REST = "(all others)";

  /** A smaller change in efficiency between the halves of a period is called steady. */
  private static final double NOTABLE_CHANGE = 0.02;

  public boolean isEmpty() {
    return capacity.total().coreHours().getUsed() <= 0;
  }

  public String headline() {
    String period = "from " + capacity.from() + " to " + capacity.to() + " (UTC)";
    if (isEmpty()) {
      return "No core-hours were recorded " + period + ".";
    }
    CoreHours hours = capacity.total().coreHours();
    TimeSpent worst =
        Arrays.stream(TimeSpent.values())
            .filter(part -> part != TimeSpent.USEFUL)
            .max(Comparator.comparingDouble(part -> part.of(hours)))
            .orElseThrow();
    return "Of %s used %s, %s went to computing. The largest other part was %s, at %s%s."
        .formatted(
            Units.coreTime(hours.getUsed()),
            period,
            Units.percent(hours.getUseful() / hours.getUsed()),
            worst.inSentence(),
            Units.percent(worst.of(hours) / hours.getUsed()),
            worst == TimeSpent.COMMUNICATION ? ", which the applications may well need" : "");
  }

  /** The trend, and how much of the cluster the figures cover. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    List<Capacity.Day> days =
        capacity.days().stream().filter(day -> day.usage().coreHours().getUsed() > 0).toList();
    if (days.size() > 1) {
      int half = days.size() / 2;
      remarks.add(trend(days.subList(0, half), days.subList(half, days.size())));
    }
    Capacity.Usage previous = capacity.previous();
    if (previous != null && previous.efficiency() != null) {
      remarks.add(
          "In as many days before, %s were used, and %s went to computing."
              .formatted(
                  Units.coreTime(previous.coreHours().getUsed()),
                  Units.percent(previous.efficiency())));
    }
    Capacity.Observed observed = capacity.observed();
    Double share = observed == null ? null : observed.share();
    if (observed != null && share != null && observed.nodeCoreHours() > 0) {
      remarks.add(
          "Recorded jobs account for %s of the %s that the nodes offered; the nodes were busy for %s."
              .formatted(
                  Units.percent(share),
                  Units.coreTime(observed.nodeCoreHours()),
                  Units.percent(observed.busyCoreHours() / observed.nodeCoreHours())));
    }
    return remarks;
  }

  public Section groups() {
    String by = Wording.words(capacity.by());
    Table table = usageTable(Wording.capitalised(by));
    var names =
        new ShortNames(
            capacity.groups().stream().map(Capacity.Group::name).filter(Objects::nonNull).toList());
    for (Capacity.Group group : capacity.groups()) {
      String name = Objects.requireNonNullElse(group.name(), NO_NAME);
      addRow(table, names.of(name), group.usage());
    }
    Capacity.Usage rest = capacity.rest();
    if (rest != null) {
      addRow(table, THE_REST, rest);
    }
    if (table.rows().size() > 1) {
      addRow(table, "(total)", capacity.total());
    }
    return new Section("Core-hours by " + by + ", most not computing first").show(table);
  }

  public Section days() {
    Table table = usageTable("Day");
    capacity.days().forEach(day -> addRow(table, day.day().toString(), day.usage()));
    return new Section("Core-hours by day").show(table);
  }

  private static String trend(List<Capacity.Day> earlier, List<Capacity.Day> later) {
    double before = efficiency(earlier);
    double after = efficiency(later);
    if (Math.abs(after - before) < NOTABLE_CHANGE) {
      return "The share spent computing has been steady.";
    }
    return "The share spent computing %s from %s before %s to %s since."
        .formatted(
            after < before ? "fell" : "rose",
            Units.percent(before),
            later.get(0).day(),
            Units.percent(after));
  }

  private static double efficiency(List<Capacity.Day> days) {
    List<CoreHours> hours = days.stream().map(day -> day.usage().coreHours()).toList();
    return hours.stream().mapToDouble(CoreHours::getUseful).sum()
        / hours.stream().mapToDouble(CoreHours::getUsed).sum();
  }

  private static Table usageTable(String firstColumn) {
    Table table = new Table().text(firstColumn).number("Runs", "Used", "Efficiency");
    Arrays.stream(TimeSpent.values()).forEach(part -> table.number(part.label()));
    return table;
  }

  private static void addRow(Table table, String name, Capacity.Usage usage) {
    CoreHours hours = usage.coreHours();
    List<Object> row = new ArrayList<>(List.of(name, Units.count(usage.runs())));
    row.add(Units.number(hours.getUsed()));
    row.add(Cell.share(hours.getUseful(), hours.getUsed()));
    for (TimeSpent part : TimeSpent.values()) {
      row.add(Units.number(part.of(hours)));
    }
    table.row(row.toArray());
  }
}

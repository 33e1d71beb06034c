package org.laggard.server.pages;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.Parameters;
import org.laggard.report.content.CapacityText;
import org.laggard.report.content.Links;
import org.laggard.report.content.TimeSpent;
import org.laggard.schemas.CoreHours;

/** Core-hours over time, as stacked columns, and by group. */
public record CapacityPage(
    Frame frame, Map<String, String> query, CapacityText text, List<Column> columns) {
  private static final int MOST_COLUMNS = 92;

  /** One day, or several where the period is long. */
  public record Column(LocalDate first, LocalDate last, List<CoreHours> days) {
    public String period() {
      return first.equals(last) ? first.toString() : first + " to " + last;
    }

    public double hours(TimeSpent part) {
      return days.stream().mapToDouble(part::of).sum();
    }

    public double used() {
      return days.stream().mapToDouble(CoreHours::getUsed).sum();
    }
  }

  public static CapacityPage of(Pages.Visit visit) {
    LocalDate today = LocalDate.ofInstant(visit.frame().now(), ZoneOffset.UTC);
    Capacity capacity = visit.queries().capacity(Parameters.capacityQuery(visit.query(), today));
    Map<String, String> shown = new HashMap<>(visit.query());
    shown.put("from", capacity.from().toString());
    shown.put("to", capacity.to().toString());
    return new CapacityPage(visit.frame(), shown, new CapacityText(capacity), columns(capacity));
  }

  public String csvLink(String rows) {
    return Links.withQuery("api/capacity/" + rows + ".csv", new TreeMap<>(query));
  }

  /** The top of the chart: the tallest column, rounded up to one significant digit. */
  public double scaleHours() {
    double tallest = columns.stream().mapToDouble(Column::used).max().orElse(0);
    double step = Math.pow(10, Math.floor(Math.log10(tallest)));
    return tallest > 0 ? Math.ceil(tallest / step) * step : 1;
  }

  private static List<Column> columns(Capacity capacity) {
    long days = ChronoUnit.DAYS.between(capacity.from(), capacity.to()) + 1;
    long daysEach = (days + MOST_COLUMNS - 1) / MOST_COLUMNS;
    List<Column> columns = new ArrayList<>();
    for (long day = 0; day < days; day += daysEach) {
      LocalDate first = capacity.from().plusDays(day);
      LocalDate last = capacity.from().plusDays(Math.min(days, day + daysEach) - 1);
      List<CoreHours> hours =
          capacity.days().stream()
              .filter(one -> !one.day().isBefore(first) && !one.day().isAfter(last))
              .map(one -> one.usage().coreHours())
              .toList();
      columns.add(new Column(first, last, hours));
    }
    return columns;
  }
}

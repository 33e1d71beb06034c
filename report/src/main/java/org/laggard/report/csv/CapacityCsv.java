package org.laggard.report.csv;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Capacity;
import org.laggard.report.content.CapacityText;
import org.laggard.report.content.TimeSpent;
import org.laggard.report.terminal.Harmless;
import org.laggard.schemas.codec.RecordJson;

/** Capacity for a spreadsheet. There is no total row, so that columns can be summed. */
public final class CapacityCsv {
  /** What a spreadsheet would take for a formula, also one that splits cells at semicolons. */
  private static final Pattern FORMULA = Pattern.compile("(^|;)([\\s\"]*[=+\\-@])");

  private static final int DECIMALS = 6;

  /** Scripts count columns, so new causes come after this one. */
  private static final int EFFICIENCY_COLUMN = 9;

  private final StringBuilder csv = new StringBuilder();

  private CapacityCsv(String firstColumn) {
    List<String> headings = new ArrayList<>(List.of(firstColumn, "runs", "used_core_hours"));
    for (TimeSpent part : TimeSpent.values()) {
      headings.add(RecordJson.name(part) + "_core_hours");
    }
    headings.add(EFFICIENCY_COLUMN, "efficiency");
    line(headings);
  }

  public static String groups(Capacity capacity) {
    CapacityCsv sheet = new CapacityCsv(RecordJson.name(capacity.by()));
    for (Capacity.Group group : capacity.groups()) {
      sheet.row(Objects.requireNonNullElse(group.name(), CapacityText.NO_NAME), group.usage());
    }
    Capacity.Usage rest = capacity.rest();
    if (rest != null) {
      sheet.row(CapacityText.THE_REST, rest);
    }
    return sheet.csv.toString();
  }

  public static String days(Capacity capacity) {
    CapacityCsv sheet = new CapacityCsv("day");
    capacity.days().forEach(day -> sheet.row(day.day().toString(), day.usage()));
    return sheet.csv.toString();
  }

  private void row(String name, Capacity.Usage usage) {
    List<String> cells = new ArrayList<>();
    cells.add(FORMULA.matcher(Harmless.text(name)).replaceAll("$1'$2"));
    cells.add(Long.toString(usage.runs()));
    cells.add(decimal(usage.coreHours().getUsed()));
    for (TimeSpent part : TimeSpent.values()) {
      cells.add(decimal(part.of(usage.coreHours())));
    }
    cells.add(EFFICIENCY_COLUMN, decimal(usage.efficiency()));
    line(cells);
  }

  private void line(List<String> cells) {
    csv.append(CSVFormat.RFC4180.format(cells.toArray())).append('\n');
  }

  private static String decimal(@Nullable Double value) {
    return value == null || !Double.isFinite(value)
        ? ""
        : BigDecimal.valueOf(value)
            .setScale(DECIMALS, RoundingMode.HALF_EVEN)
            .stripTrailingZeros()
            .toPlainString();
  }
}

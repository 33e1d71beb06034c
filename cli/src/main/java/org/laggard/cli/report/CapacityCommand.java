package org.laggard.cli.report;

import java.time.Clock;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.report.api.Queries;
import org.laggard.report.content.CapacityText;
import org.laggard.report.content.Gains;
import org.laggard.report.csv.CapacityCsv;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "capacity",
    sortOptions = false,
    description = "Shows where the core-hours went. Days are in UTC.")
public final class CapacityCommand extends ReadingCommand {
  enum By {
    APPLICATION,
    ACCOUNT,
    PARTITION,
    USER,
    DAY
  }

  @Option(
      names = "--by",
      paramLabel = "GROUP",
      description = "application (the default), account, partition, user or day.")
  private By by = By.APPLICATION;

  @Option(
      names = {"--since", "--from"},
      paramLabel = "DAY",
      description = "The first day: 7d, yesterday, 2026-03-01. By default 30 days are shown.")
  private @Nullable String since;

  @Option(
      names = {"--until", "--to"},
      paramLabel = "DAY",
      description = "The last day (today).")
  private String until = "today";

  @Mixin private RunFilters only = new RunFilters();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Add up the groups after the first N (${DEFAULT-VALUE}).")
  private int limit = CapacityQuery.DEFAULT_LIMIT;

  @Option(names = "--csv", description = "Print CSV, in core-hours, instead of text.")
  private boolean csv;

  @Override
  void print(Queries queries, Terminal terminal) {
    if (csv && json) {
      throw UserError.usage("Choose one of --csv and --json.");
    }
    Capacity capacity = queries.capacity(query());
    if (json) {
      printJson(capacity);
    } else if (csv) {
      out().print(by == By.DAY ? CapacityCsv.days(capacity) : CapacityCsv.groups(capacity));
      out().flush();
    } else {
      printText(new CapacityText(capacity), terminal);
    }
  }

  private void printText(CapacityText text, Terminal terminal) {
    terminal.heading(text.headline());
    text.remarks().forEach(terminal::paragraph);
    if (!text.isEmpty()) {
      if (by != By.DAY) {
        terminal.section(Gains.section(text.capacity(), Map.of()));
      }
      terminal.section(by == By.DAY ? text.days() : text.groups());
    }
  }

  private CapacityQuery query() {
    Times times = new Times(Clock.systemUTC());
    LocalDate to = times.day("--until", until);
    LocalDate from =
        since == null ? to.minusDays(CapacityQuery.DEFAULT_DAYS - 1) : times.day("--since", since);
    if (to.isBefore(from)) {
      throw UserError.usage("The first day, " + from + ", is after the last, " + to + ".");
    }
    var group =
        by == By.DAY ? CapacityQuery.Group.APPLICATION : CapacityQuery.Group.valueOf(by.name());
    return new CapacityQuery(
        from, to, group, only.partition, only.account, only.application, only.user, limit);
  }
}

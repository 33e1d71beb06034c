package org.laggard.cli.report;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.report.terminal.Harmless;
import org.laggard.schemas.UserError;

/** Times as people type them: a span back from now, a day, or a day and a time. */
record Times(Clock clock) {
  private static final Pattern SPAN = Pattern.compile("(\\d{1,5}) ?(s|m|min|h|d|w)");
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "min", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1),
          "w", Duration.ofDays(7));

  /** A day means its start. */
  Instant start(String option, String text) {
    return parse(option, text, 0);
  }

  /** A day means its end, so that it is included. */
  Instant end(String option, String text) {
    return parse(option, text, 1);
  }

  LocalDate day(String option, String text) {
    return LocalDate.ofInstant(start(option, text), clock.getZone());
  }

  private Instant parse(String option, String text, int daysLater) {
    String typed = text.strip();
    Matcher span = SPAN.matcher(typed);
    try {
      LocalDate day = namedDay(typed);
      if (day != null) {
        return day.plusDays(daysLater).atStartOfDay(clock.getZone()).toInstant();
      } else if (span.matches()) {
        Duration unit = UNITS.getOrDefault(span.group(2), Duration.ZERO);
        return clock.instant().minus(unit.multipliedBy(Long.parseLong(span.group(1))));
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              typed.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.atZone(clock.getZone()).toInstant()
          : Instant.from(time);
    } catch (DateTimeException wrong) {
      throw UserError.usage(
          "%s takes a time such as 2h, 7d, yesterday, 2026-03-01 or 2026-03-01T14:30, not \"%s\"."
              .formatted(option, Harmless.text(text)));
    }
  }

  private @Nullable LocalDate namedDay(String typed) {
    return switch (typed) {
      case "today" -> LocalDate.now(clock);
      case "yesterday" -> LocalDate.now(clock).minusDays(1);
      default -> DAY.matcher(typed).matches() ? LocalDate.parse(typed) : null;
    };
  }
}

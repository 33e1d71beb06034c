package org.laggard.report.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.RecordJson;

/** Reads queries from the parameters of a URL. A bad value is a {@link UserError#usage}. */
public final class Parameters {
  private static final int MAX_GROUPS = 100_000;

  private Parameters() {}

  public static JobFilter jobFilter(Map<String, String> query) {
    if (flag(query, "running") && flag(query, "ended")) {
      throw UserError.usage("'running' and 'ended' rule each other out.");
    }
    return new JobFilter(
        query.get("job"),
        query.get("search"),
        query.get("user"),
        query.get("account"),
        query.get("partition"),
        query.get("application"),
        query.get("host"),
        symbol("finding", query.get("finding"), FindingKind.class),
        time(query, "since"),
        time(query, "until"),
        flag(query, "running"),
        flag(query, "ended"),
        requireNonNullElse(
            symbol("order", query.get("order"), JobFilter.Order.class), JobFilter.Order.WORST),
        number(query, "offset", 0, 0, Integer.MAX_VALUE),
        number(query, "limit", JobFilter.DEFAULT_LIMIT, 1, JobFilter.MAX_LIMIT));
  }

  public static CapacityQuery capacityQuery(Map<String, String> query, LocalDate today) {
    LocalDate to = requireNonNullElse(day(query, "to"), today);
    LocalDate from =
        requireNonNullElse(day(query, "from"), to.minusDays(CapacityQuery.DEFAULT_DAYS - 1));
    if (from.isAfter(to)) {
      throw UserError.usage("The period starts on " + from + ", after its end on " + to + ".");
    }
    return new CapacityQuery(
        from,
        to,
        requireNonNullElse(
            symbol("by", query.get("by"), CapacityQuery.Group.class),
            CapacityQuery.Group.APPLICATION),
        query.get("partition"),
        query.get("account"),
        query.get("application"),
        query.get("user"),
        number(query, "limit", CapacityQuery.DEFAULT_LIMIT, 1, MAX_GROUPS));
  }

  public static int number(Map<String, String> query, String name, int absent, int min, int max) {
    String text = query.get(name);
    if (text == null) {
      return absent;
    }
    if (!text.matches("\\d{1,10}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
      throw refusal(name, "a whole number from " + min + " to " + max, text);
    }
    return Integer.parseInt(text);
  }

  private static boolean flag(Map<String, String> query, String name) {
    String text = query.getOrDefault(name, "false");
    if (!text.equals("true") && !text.equals("false")) {
      throw refusal(name, "true or false", text);
    }
    return text.equals("true");
  }

  public static <E extends Enum<E>> @Nullable E symbol(
      String name, @Nullable String text, Class<E> type) {
    if (text == null) {
      return null;
    }
    List<E> symbols =
        Arrays.stream(type.getEnumConstants())
            .filter(
                symbol ->
                    !symbol.name().equals("UNKNOWN") && !symbol.equals(FindingKind.FAILED_RUN))
            .toList();
    String choices = symbols.stream().map(RecordJson::name).collect(joining(", "));
    return symbols.stream()
        .filter(symbol -> symbol.name().equalsIgnoreCase(text.replace('-', '_')))
        .findFirst()
        .orElseThrow(() -> refusal(name, "one of " + choices, text));
  }

  private static @Nullable Instant time(Map<String, String> query, String name) {
    return parse(
        query,
        name,
        "a time such as 2026-03-01T14:30:00Z, or a day",
        text ->
            text.contains("T")
                ? Instant.parse(text)
                : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant());
  }

  private static @Nullable LocalDate day(Map<String, String> query, String name) {
    return parse(query, name, "a day such as 2026-03-01", LocalDate::parse);
  }

  private static <T> @Nullable T parse(
      Map<String, String> query, String name, String form, Function<String, T> parser) {
    String text = query.get(name);
    if (text == null) {
      return null;
    }
    // A sign starts a year that is too far off to count in milliseconds.
    if (text.startsWith("+") || text.startsWith("-")) {
      throw refusal(name, form, text);
    }
    try {
      return parser.apply(text);
    } catch (DateTimeException e) {
      throw refusal(name, form, text);
    }
  }

  private static UserError refusal(String name, String form, String given) {
    return UserError.usage("'%s' takes %s, and not '%s'.".formatted(name, form, given));
  }
}

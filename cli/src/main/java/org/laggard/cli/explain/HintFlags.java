package org.laggard.cli.explain;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Hints;
import org.laggard.explain.read.text.Unit;
import org.laggard.schemas.UserError;

/** Parses the flags that say what a file does not. */
final class HintFlags {
  private static final String AMOUNT = "(\\d{1,15}(?:\\.\\d+)?(?:[eE]\\+?\\d{1,2})?) ?";
  private static final Pattern SPAN = Pattern.compile("\\G" + AMOUNT + "([a-zA-Zµ]+) ?");
  private static final Pattern CLOCK =
      Pattern.compile("(?:(\\d{1,4})-)?(\\d{1,6}):([0-5]\\d):([0-5]\\d(?:\\.\\d+)?)");
  private static final Pattern SIZE = Pattern.compile(AMOUNT + "([a-zA-Z]*)");

  private HintFlags() {}

  static Hints parse(
      @Nullable String ranks,
      @Nullable String wall,
      @Nullable String bytes,
      @Nullable String unit) {
    Double count = value("--ranks", ranks, HintFlags::count, "a whole number above zero");
    return new Hints(
        count == null ? null : count.intValue(),
        value(
            "--wall", wall, HintFlags::seconds, "a duration such as 3h, 1h30m, 95.5s or 02:59:30"),
        value("--bytes-per-rank", bytes, HintFlags::bytes, "a size such as 500MB or 2GiB"),
        value("--unit", unit, Unit::seconds, "s, ms, us or ns"));
  }

  private static @Nullable Double value(
      String flag,
      @Nullable String text,
      Function<String, @Nullable Double> parser,
      String wanted) {
    Double value = text == null ? null : parser.apply(text);
    if (text != null && (value == null || value <= 0)) {
      throw UserError.usage("%s takes %s, not '%s'.".formatted(flag, wanted, text));
    }
    return value;
  }

  private static @Nullable Double count(String text) {
    return text.matches("\\d{1,9}") ? Double.valueOf(text) : null;
  }

  /** A bare number is seconds, as for sleep and timeout. */
  private static @Nullable Double seconds(String text) {
    Matcher clock = CLOCK.matcher(text);
    if (clock.matches()) {
      return seconds(
          "%sd%sh%sm%ss"
              .formatted(
                  requireNonNullElse(clock.group(1), "0"),
                  clock.group(2),
                  clock.group(3),
                  clock.group(4)));
    }
    if (text.matches(AMOUNT)) {
      return Double.valueOf(text);
    }
    double seconds = 0;
    int end = 0;
    String spans = text.toLowerCase(Locale.ROOT).replaceFirst("^pt", "");
    for (Matcher span = SPAN.matcher(spans); span.find(); end = span.end()) {
      Double unit =
          switch (span.group(2)) {
            case "m" -> Double.valueOf(60);
            case "d", "day", "days" -> Double.valueOf(86_400);
            default -> Unit.seconds(span.group(2));
          };
      if (unit == null) {
        return null;
      }
      seconds += unit * Double.parseDouble(span.group(1));
    }
    return end == spans.length() ? seconds : null;
  }

  private static @Nullable Double bytes(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return null;
    }
    Double unit = Unit.bytes(size.group(2).isEmpty() ? "B" : size.group(2));
    return unit == null ? null : unit * Double.parseDouble(size.group(1));
  }
}

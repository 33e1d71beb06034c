package org.laggard.explain.read.text;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.UserError;

/**
 * A number as it was written, with the unit beside it or an empty one.
 *
 * <p>Alone, {@code 1,234} and {@code 1.234} may each be two numbers. Their neighbours usually show
 * which mark is the decimal one, so reading takes two steps: {@link #decimalMark}, {@link #value}.
 */
public record Quantity(String digits, String unit) {
  public static final String NUMBER =
      "(?:\\d++(?:[.,']\\d++){0,6}+|\\.\\d++)(?:[eE][-+]?\\d{1,3})?";

  private static final Pattern WHOLE_CELL =
      Pattern.compile(
          "(\\d{1,3}(?: \\d{3}){1,5}(?:[.,]\\d+)?|" + NUMBER + ")\\.? ?(" + Unit.ANY + ")?");
  private static final Pattern EITHER_WAY = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern WELL_FORMED =
      Pattern.compile("(?:\\d*+|\\d{1,3}(?:_\\d{3})++)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?");

  /** No measurement is so large, and what is computed from a smaller one cannot overflow. */
  private static final double LARGEST = 1e18;

  /** How a number parts its fraction from the rest. */
  public enum Mark {
    POINT,
    COMMA,
    UNKNOWN
  }

  /** Null unless the whole cell is a number that is not negative, with or without a unit. */
  public static @Nullable Quantity of(String cell) {
    if (cell.isEmpty() || cell.length() > 48 || cell.charAt(0) > '9') {
      return null;
    }
    if (cell.chars().allMatch(c -> c >= '0' && c <= '9')) {
      return new Quantity(cell, "");
    }
    Matcher match = WHOLE_CELL.matcher(cell);
    return match.matches()
        ? new Quantity(match.group(1), requireNonNullElse(match.group(2), ""))
        : null;
  }

  /** A number that stands alone in a tool's own text, and so has no thousands marks. */
  public static double parse(@Nullable String digits) {
    return digits == null
        ? Double.NaN
        : new Quantity(digits, "").value(digits.contains(",") ? Mark.COMMA : Mark.POINT);
  }

  /** The decimal mark that most of these numbers show. */
  public static Mark decimalMark(Stream<Quantity> neighbours) {
    List<Mark> marks = neighbours.map(Quantity::shownMark).toList();
    int points =
        Collections.frequency(marks, Mark.POINT) - Collections.frequency(marks, Mark.COMMA);
    return points > 0 ? Mark.POINT : points < 0 ? Mark.COMMA : Mark.UNKNOWN;
  }

  /**
   * NaN where the marks make no number, as in {@code 1.2.3}.
   *
   * @throws UserError for {@code 1,234} where no neighbour shows what the comma is
   */
  public double value(Mark ofNeighbours) {
    Mark mark = shownMark() == Mark.UNKNOWN ? ofNeighbours : shownMark();
    if (mark == Mark.UNKNOWN && digits.contains(",")) {
      throw UserError.usage(
          "nothing shows whether the comma in '%s' marks decimals or thousands; write %s or %s"
              .formatted(digits, digits.replace(',', '.'), digits.replace(",", "")));
    }
    String plain = digits.replace(' ', '_').replace('\'', '_');
    plain =
        mark == Mark.COMMA ? plain.replace('.', '_').replace(',', '.') : plain.replace(',', '_');
    double value =
        WELL_FORMED.matcher(plain).matches()
            ? Double.parseDouble(plain.replace("_", ""))
            : Double.NaN;
    return value < LARGEST ? value : Double.NaN;
  }

  /** As {@link #value}, for a count: {@code 589.824} can then only be 589824. */
  public double count(Mark ofNeighbours) {
    boolean grouped = isAmbiguous() && (!digits.endsWith("000") || ofNeighbours == Mark.UNKNOWN);
    double value =
        grouped ? Double.parseDouble(digits.replaceAll("[.,]", "")) : value(ofNeighbours);
    return value == Math.rint(value) ? value : Double.NaN;
  }

  /** Whether its one mark could be a decimal mark or a thousands mark. */
  boolean isAmbiguous() {
    return decimals() == 3 && EITHER_WAY.matcher(digits).matches();
  }

  /** How many digits follow the last mark. */
  public int decimals() {
    int mark = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
    return mark < 0 ? 0 : digits.length() - mark - 1;
  }

  private Mark shownMark() {
    int last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
    if (last < 0 || isAmbiguous()) {
      return Mark.UNKNOWN;
    }
    boolean repeated = digits.indexOf(digits.charAt(last)) < last;
    return (digits.charAt(last) == '.') != repeated ? Mark.POINT : Mark.COMMA;
  }
}

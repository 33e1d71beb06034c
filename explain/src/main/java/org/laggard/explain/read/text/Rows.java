package org.laggard.explain.read.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the lines under a header as rows, and keeps aside those that only begin like one. */
final class Rows {
  private static final Pattern RULE = Pattern.compile("[-=|+:#,;\"\\s─┼├┤]*+");
  private static final Pattern RULE_AHEAD = Pattern.compile("^\\s*+\\|?[-=]{4,}+");
  private static final Pattern END =
      Pattern.compile("^[|\\s\"]*+(?i:total|sum)\\b|\\| TOTAL|All processes entering|@-");
  private static final Pattern GAVE_UP = Pattern.compile("(?i)time-?out|out-of-mem|overflow");
  private static final Pattern UNIT =
      Pattern.compile("[(\\[]?" + Unit.ANY + "[)\\]]?|\\([a-z]+\\)");
  private static final Pattern NO_VALUE = Pattern.compile("(?i)n/?a|-*");
  private static final Pattern GLUE = Pattern.compile("(?<=\\.\\d\\d|\\ds|\\ws)(?=\\d)");
  private static final Pattern REMARK =
      Pattern.compile("(?<=\\d|\\d \\w\\w|\\d s) +(?!" + Unit.ANY + "(?!\\w))[\\p{L}<(].*");
  private static final Pattern SPACE_IN_CELL = Pattern.compile("[^\\s,;|] +[^\\s,;|]");
  private static final Pattern CAPTION =
      Pattern.compile("(?i)^\\W*\\d+[ -](?:node|rank|proc|core)");
  private static final Pattern DIGIT = Pattern.compile("\\d");

  private final Header header;
  final List<Column> columns;
  final List<List<String>> rows = new ArrayList<>();
  final List<String> unread = new ArrayList<>();
  private int linesSinceRow;

  private Rows(Header header) {
    this.header = header;
    this.columns = new ArrayList<>(header.columns());
  }

  /** Whether one of the first lines under the header is a row of its shape. */
  static boolean follow(Header header, String text) {
    Rows trial = new Rows(header);
    int end = Math.min(text.length(), header.end() + 2000);
    text.substring(header.end(), end)
        .lines()
        .filter(line -> !RULE.matcher(line).matches())
        .limit(3)
        .forEach(trial::add);
    return !trial.rows.isEmpty();
  }

  static Rows read(Header header, String text, int end) {
    Rows body = new Rows(header);
    var lines = text.substring(header.end(), end).lines().iterator();
    while (lines.hasNext()) {
      String line = lines.next();
      Matcher last = END.matcher(line);
      if (last.find()) {
        body.add(line.substring(0, last.start()));
        break;
      } else if (body.isAnotherHeader(line)) {
        break;
      }
      body.add(line);
    }
    if (end == text.length() && !text.endsWith("\n") && body.linesSinceRow == 0) {
      body.setAsideRowCutShort();
    }
    return body;
  }

  private void add(String whole) {
    Matcher rule = RULE_AHEAD.matcher(whole);
    String line = rule.lookingAt() ? whole.substring(rule.end()) : whole;
    if (RULE.matcher(line).matches() || addRow(line)) {
      return;
    }
    if (rows.isEmpty() && takeUnits(line)) {
      return;
    }
    List<String> words = header.cells().splitRunTogether(line);
    // Between delimiters, more cells than columns are several rows only if a space joins them.
    boolean joined = !header.cells().isDelimited() || SPACE_IN_CELL.matcher(line).find();
    if (linesSinceRow == 0 && ((joined && addRunTogether(words)) || addGlued(line))) {
      return;
    }
    boolean keyed =
        !words.isEmpty()
            && header.layout().isKey().test(words.get(0))
            && !CAPTION.matcher(line).find();
    boolean prose =
        2 * words.stream().filter(word -> word.matches("\\p{L}+\\p{Punct}?")).count()
            > words.size() + 1;
    if (keyed && ((linesSinceRow == 0 && !prose) || GAVE_UP.matcher(line).find())) {
      unread.add(String.join(" ", words));
    } else {
      linesSinceRow++;
    }
  }

  private boolean addRow(String line) {
    for (Separator way : List.of(header.cells(), Separator.WORD, Separator.GAP)) {
      List<String> cells = way.occursIn(line) ? toWidth(way.split(line), way) : List.of();
      if (cells.size() == header.width()
          && isRow(cells)
          && (linesSinceRow == 0 || isLikeTheFirst(cells))) {
        rows.add(cells);
        linesSinceRow = 0;
        return true;
      }
    }
    return false;
  }

  /** Spreadsheets add empty cells to a row, trimming removes empty tabs, and people add remarks. */
  private List<String> toWidth(List<String> cells, Separator way) {
    List<String> fitted = new ArrayList<>(cells);
    while (fitted.size() > header.width() && fitted.get(fitted.size() - 1).isEmpty()) {
      fitted.remove(fitted.size() - 1);
    }
    if (way == Separator.TAB && fitted.size() == header.width() - 1 && !fitted.isEmpty()) {
      fitted.add("");
    }
    int last = fitted.size() - 1;
    if (last >= 0
        && fitted.get(last).contains(" ")
        && Character.isDigit(fitted.get(last).charAt(0))) {
      fitted.set(last, REMARK.matcher(fitted.get(last)).replaceFirst(""));
    }
    return fitted;
  }

  /** Takes whole rows off the front of the words; what follows may be a remark or a broken row. */
  private boolean addRunTogether(List<String> words) {
    List<List<String>> whole = leadingRows(words);
    int taken = whole.size() * header.width();
    List<String> rest = words.subList(taken, Math.min(words.size(), taken + header.width()));
    boolean broken = !rest.isEmpty() && Quantity.of(rest.get(0)) != null;
    String remark = String.join(" ", rest);
    // Values left over say that the columns are not what they seem, unless the rows end alike.
    boolean aligned =
        !broken || GAVE_UP.matcher(remark).find() || (whole.size() > 1 && endAlike(whole));
    if (whole.isEmpty() || !aligned || !isLikeTheFirst(whole.get(0))) {
      return false;
    }
    rows.addAll(whole);
    if (broken) {
      unread.add(remark);
    }
    return true;
  }

  /** Where line breaks left not even a space, a row ends at its second decimal or its unit. */
  private boolean addGlued(String line) {
    List<String> words = header.cells().splitRunTogether(GLUE.matcher(line).replaceAll(" "));
    List<List<String>> whole = leadingRows(words);
    return whole.size() > 1
        && whole.size() * header.width() == words.size()
        && endAlike(whole)
        && rows.addAll(whole);
  }

  private List<List<String>> leadingRows(List<String> words) {
    List<List<String>> whole = new ArrayList<>();
    for (int i = 0; i + header.width() <= words.size(); i += header.width()) {
      List<String> row = words.subList(i, i + header.width());
      Quantity key = Quantity.of(row.get(header.key().index()));
      if (!isRow(row) || (i > 0 && key != null && key.decimals() > 0)) {
        break;
      }
      whole.add(row);
    }
    return whole;
  }

  private static boolean endAlike(List<List<String>> rows) {
    return rows.stream().map(Rows::lastDecimals).distinct().count() == 1;
  }

  private static int lastDecimals(List<String> row) {
    Quantity last = Quantity.of(row.get(row.size() - 1));
    return last == null ? Integer.MAX_VALUE : last.decimals();
  }

  /** Prose may begin with a number too, but has words where a table has none. */
  private boolean isLikeTheFirst(List<String> cells) {
    return rows.isEmpty()
        || IntStream.range(0, cells.size())
            .noneMatch(
                i -> cells.get(i).matches("\\p{L}+,?") && Quantity.of(rows.get(0).get(i)) != null);
  }

  private boolean isRow(List<String> cells) {
    List<String> values = new ArrayList<>(cells);
    if (!header.layout().isKey().test(values.remove(header.key().index()))) {
      return false;
    }
    values.removeIf(NO_VALUE.asMatchPredicate());
    long words = values.stream().filter(cell -> Quantity.of(cell) == null).count();
    return (words < values.size() || cells.size() == 1) && 2 * words <= cells.size();
  }

  private boolean isAnotherHeader(String line) {
    return !rows.isEmpty()
        && !DIGIT.matcher(line).find()
        && !RULE.matcher(line).matches()
        && (header.cells().split(line).size() == header.width() || line.contains("  "));
  }

  /**
   * A row of units under the names. Where it skips columns, each unit goes to the next that it
   * suits.
   */
  private boolean takeUnits(String line) {
    boolean delimited = header.cells().isDelimited() && !line.contains(") (");
    List<String> cells = (delimited ? header.cells() : Separator.WORD).split(line.replace("#", ""));
    if (cells.size() > header.width()
        || !cells.stream().allMatch(UNIT.asMatchPredicate().or(NO_VALUE.asMatchPredicate()))) {
      return false;
    }
    int skipped = header.width() - cells.size();
    int at = skipped == 1 && !delimited ? 1 : 0;
    for (String cell : cells) {
      String unit = cell.replaceAll("[()\\[\\]]", "");
      while (skipped > 1 && at < columns.size() && !columns.get(at).suits(unit)) {
        at++;
      }
      if (at < columns.size() && columns.get(at).unit().isEmpty() && unit.matches(Unit.ANY)) {
        columns.set(at, columns.get(at).withUnit(unit));
      }
      at++;
    }
    return true;
  }

  /** A file that stops inside its last number has fewer decimals there than in every other row. */
  private void setAsideRowCutShort() {
    int last = rows.size() - 1;
    if (last >= 3
        && endAlike(rows.subList(0, last))
        && lastDecimals(rows.get(last)) < lastDecimals(rows.get(0))) {
      unread.add(String.join(" ", rows.remove(last)));
    }
  }
}

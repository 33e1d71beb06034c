package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Paste;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Quantity.Mark;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.Unit;

/**
 * Finds ranks and their times in sentences such as "Rank 3 took 1.5 s".
 *
 * <p>A number is a time only if a unit of time follows it or a word for time comes just before it,
 * so that "Hello from rank 1 of 4" gives nothing.
 */
final class TimingLines {
  private static final Pattern RANK =
      Pattern.compile(
          "(?i)(?=[mrpti])(?<!\\bto |[a-z-])(?:my_?|mpi[_-]?)?(?:rank|process|processor|proc|task|pe|(?<=my_?)id)(?:[ _]?(?:id|no\\.?|number))?"
              + "(?:-|[ \\t#:=\\[(_,;\"]{0,8})(\\d{1,9})(?![.,]?\\d|x)(?: ?(?:/|of|out of) ?\\d+)?");
  private static final Pattern FIGURE =
      Pattern.compile(
          "(?=[\\d.])(?<![\\w.]|\\w-|\\d,|[ =:]-)("
              + Quantity.NUMBER
              + ")(?: ?[(\\[]?("
              + Unit.TIME
              + ")\\b[)\\]]?)?+(?![a-zA-Z%/]|:\\d| ?%)");
  private static final Pattern TIME_WORD =
      Pattern.compile(
          "(?i)time(?!step|out|s\\b|stamp)|took|elapsed|diff|duration|wall|spent|latency|\\bwait(?:ed)?\\b");
  private static final Pattern NAMED_UNIT =
      Pattern.compile(
          "(?:[(\\[_]|\\bin )((?:[num]|micro|milli)?(?:seconds|secs?|s))[)\\]]?[\\s:=]*$");
  private static final Pattern HOST =
      Pattern.compile("(?i)\\b(?:on|host|node)\\b[ :=]+(?:host |node )?\\S+");
  private static final Pattern WORD = Pattern.compile("(?<![\\w.-])[A-Za-z][A-Za-z_/]*+(?![\\w-])");
  private static final Pattern COUNTER =
      Pattern.compile("(?i).*\\b(?:step|iter\\w*|loop|cycle|round|size|of)");

  private static final Pattern SETTING = Pattern.compile("(?i)timeout|limit|deadlock|interval");
  private static final Pattern FILLER =
      Pattern.compile("has|is|was|in|on|at|by|for|from|the|a|and|my|" + Unit.SIZE);
  private static final Pattern MINUTES =
      Pattern.compile(
          "\\b(?:(\\d{1,4}) ?h ?)?(\\d{1,6}) ?m(?:in(?:ute)?s?)? ?(\\d{1,2}(?:[.,]\\d+)?)(?= ?s)");
  private static final Pattern FRACTION = Pattern.compile("[.,eE]");
  private static final Pattern BARE_LABEL =
      Pattern.compile("(?:\\w+[ _])?(?:time|took|elapsed|diff|duration)");

  /** The unit is null where the line has none. */
  record Timing(int rank, String label, double time, @Nullable Double unitSeconds) {}

  private record Found(int rank, String label, Quantity time) {}

  private final List<Found> found = new ArrayList<>();

  private TimingLines() {}

  static List<Timing> read(String text, Caveats caveats) {
    TimingLines lines = new TimingLines();
    text.lines().forEach(lines::addLine);
    if (!text.endsWith("\n") && lines.isLastCutShort(text)) {
      Found last = lines.found.remove(lines.found.size() - 1);
      caveats.add(
          "The time of rank %d was left out, as the file stops inside it.".formatted(last.rank()));
    }
    Mark mark = Quantity.decimalMark(lines.found.stream().map(Found::time));
    List<Timing> timings = new ArrayList<>();
    for (Found one : lines.found) {
      double time = one.time().value(mark);
      if (time >= 0) {
        timings.add(new Timing(one.rank(), one.label(), time, Unit.seconds(one.time().unit())));
      }
    }
    return timings;
  }

  static boolean speaksOfTime(String words) {
    return TIME_WORD.matcher(words).find();
  }

  /** It lacks decimals or a unit that all the others have. */
  private boolean isLastCutShort(String text) {
    if (found.size() < 4) {
      return false;
    }
    Quantity last = found.get(found.size() - 1).time();
    List<Quantity> others = found.stream().limit(found.size() - 1L).map(Found::time).toList();
    boolean fewerDecimals =
        others.stream()
            .allMatch(
                t -> t.decimals() == others.get(0).decimals() && t.decimals() > last.decimals());
    boolean lostUnit = last.unit().isEmpty() && others.stream().noneMatch(t -> t.unit().isEmpty());
    return (fewerDecimals || lostUnit) && text.lastIndexOf(last.digits()) > text.lastIndexOf('\n');
  }

  private void addLine(String tagged) {
    Matcher tag = Paste.RANK_TAG.matcher(tagged);
    boolean hasTag = tag.lookingAt();
    String line = hasTag ? tagged.substring(tag.end()) : tagged;
    List<MatchResult> ranks = RANK.matcher(line).results().toList();
    if (ranks.isEmpty() && hasTag) {
      addTimes(Integer.parseInt(tag.group(1)), "", line);
    }
    // Where lines have run together, the first shows on which side of its rank a time stands.
    boolean timeFirst = !ranks.isEmpty() && endsWithRank(line, ranks);
    for (int i = 0; i < ranks.size(); i++) {
      MatchResult rank = ranks.get(i);
      String before = line.substring(i == 0 ? 0 : ranks.get(i - 1).end(), rank.start());
      String after =
          line.substring(
              rank.end(), i + 1 < ranks.size() ? ranks.get(i + 1).start() : line.length());
      addTimes(
          Integer.parseInt(rank.group(1)), timeFirst ? "" : before, timeFirst ? before : after);
    }
  }

  private static boolean endsWithRank(String line, List<MatchResult> ranks) {
    return FIGURE.matcher(line.substring(0, ranks.get(0).start())).find()
        && !FIGURE.matcher(line.substring(ranks.get(ranks.size() - 1).end())).find();
  }

  private void addTimes(int rank, String before, String sentence) {
    String rest =
        MINUTES.matcher(HOST.matcher(sentence).replaceAll(" ")).replaceAll(TimingLines::inSeconds);
    Set<String> labels = new HashSet<>();
    int previous = 0;
    String passed = "";
    for (Matcher figure = FIGURE.matcher(rest); figure.find(); previous = figure.end()) {
      String words = rest.substring(previous, figure.start());
      if (previous == 0 && !WORD.matcher(words).find()) {
        words =
            before.substring(Math.max(0, before.length() - 60)).replaceFirst("^.*\\d ?\\w*", "");
      }
      String unit = figure.group(2) != null ? figure.group(2) : Sections.first(NAMED_UNIT, words);
      String label = label(NAMED_UNIT.matcher(words).replaceAll(""));
      boolean alone = previous == 0 && rest.substring(figure.end()).isBlank();
      boolean timed = unit != null || isTime(label, figure.group(1), alone);
      // In "wrote 500 MB in 2 s", the word that matters comes before another number.
      label = label.isEmpty() ? passed : label;
      passed = timed ? "" : label;
      if (timed && !SETTING.matcher(words).find() && labels.add(label)) {
        Quantity time = new Quantity(figure.group(1), requireNonNullElse(unit, ""));
        found.add(new Found(rank, label.isEmpty() ? "time" : label, time));
      }
    }
  }

  private static String inSeconds(MatchResult clock) {
    long minutes =
        60 * Long.parseLong(requireNonNullElse(clock.group(1), "0"))
            + Long.parseLong(clock.group(2));
    return new BigDecimal(clock.group(3).replace(',', '.'))
        .add(BigDecimal.valueOf(60 * minutes))
        .toPlainString();
  }

  /**
   * A whole number without a unit is more often a count or an id, so it needs the plainest label.
   */
  private static boolean isTime(String label, String digits, boolean alone) {
    if (!FRACTION.matcher(digits).find()) {
      return BARE_LABEL.matcher(label).matches();
    }
    return label.isEmpty() ? alone : speaksOfTime(label) && !COUNTER.matcher(label).matches();
  }

  /** The last words before a number, without those that only join them. */
  private static String label(String text) {
    List<String> words =
        WORD.matcher(text)
            .results()
            .map(word -> word.group().toLowerCase(Locale.ROOT))
            .filter(word -> !FILLER.matcher(word).matches())
            .toList();
    return String.join(" ", words.subList(Math.max(0, words.size() - 3), words.size()));
  }
}

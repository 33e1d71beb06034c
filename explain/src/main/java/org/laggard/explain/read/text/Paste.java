package org.laggard.explain.read.text;

import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes off a line what terminals, mail, chat and web pages add to it. */
public final class Paste {
  private static final int LONGEST_PASTE = 100_000;
  private static final int MOST_PREFIXES = 4;
  private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\t]]");
  private static final Pattern SEPARATOR = Pattern.compile("[ \\t;]|,\\D");
  private static final Pattern THOUSANDS_SPACE =
      Pattern.compile("(?<=\\d)[\\u00a0\\u202f\\u2009](?=\\d{3}(?!\\d))");

  /** Also the tags of Hydra's -prepend-rank and of srun --label. */
  private static final Pattern PREFIX =
      Pattern.compile(
          " {0,3}>[> ]*+|\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d[.,\\dZ+:]*]? "
              + "|(?:\\[(\\d{1,9})]|\\[\\w+,(\\d{1,9})]:| *+(?:P\\d )?(\\d{1,9}):)(?: |$)");

  /** Open MPI's time stamp and tag. It writes them again wherever the program flushed a line. */
  private static final Pattern STREAM_TAG =
      Pattern.compile(
          "(?:\\[?(?:[A-Z][a-z]{2} +){2}\\d+ [\\d:]{8} \\d{4}]? ?)?(?:\\[(?:[\\w@.-]+,)?(\\d{1,9})](?:\\[[\\w.:-]+])?)?<std(?:out|err|diag)>:");

  private static final Pattern ELISION =
      Pattern.compile(
          "(?im)(?:\\d|\\d ?[a-z]{1,7})\\n++[\\s|]*+[\\[<(]?(?:\\. ?\\. ?\\.|snip|filtered out)");

  private static final Pattern LONE_HEADING =
      Pattern.compile(
          "(?im)^(?:# ?)?(?:message|msg)?[ _]?size ?(?:\\(\\w+\\))?(?:\\n+[a-z][^\\n\\d]{0,24}){1,12}(?:\\n+\\d[\\w.,+ ]{0,20}$){4}");

  /** What {@link #clean} makes of any launcher's tag. */
  public static final Pattern RANK_TAG = Pattern.compile("(?m)^\\[(\\d{1,9})] ?");

  private Paste() {}

  public static String clean(String line) {
    String plain =
        line.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= '~')) ? line : plain(line);
    plain = plain.replace("`", "").replace("**", "").replace("&nbsp;", " ");
    String rank = "";
    int taken = 0;
    if (plain.contains("<std")) {
      rank = STREAM_TAG.matcher(plain).results().findFirst().map(Sections::group).orElse("");
      plain = STREAM_TAG.matcher(plain).replaceAll("");
    }
    for (Matcher prefix = PREFIX.matcher(plain);
        prefix.lookingAt() && ++taken <= MOST_PREFIXES;
        prefix.reset(plain)) {
      rank = rank.isEmpty() ? Sections.group(prefix) : rank;
      plain = plain.substring(prefix.end());
    }
    return (rank.isEmpty() ? plain : "[" + rank + "] " + plain).stripTrailing();
  }

  /** Whether someone has marked rows as left out. */
  public static boolean hasElision(String text) {
    return ELISION.matcher(text).find();
  }

  /** Some browsers copy a table as one cell to a line. On one line, its rows can be told apart. */
  public static String withCellsRejoined(String text) {
    return text.length() < LONGEST_PASTE && LONE_HEADING.matcher(text).find()
        ? text.replace("\n", "  ")
        : text;
  }

  public static String withoutRankTags(String text) {
    boolean tagged = RANK_TAG.matcher(text).find();
    // Hydra too repeats its tag within a line.
    return tagged ? text.replaceAll("(?<![a-zA-Z_\\]])\\[\\d{1,9}](?: |(?=\\n))", "") : text;
  }

  /** The start of a piece of a file, fit for a message. */
  public static String excerpt(String text) {
    String brief = text.substring(0, Math.min(text.length(), 400)).strip().replaceAll("\\s+", " ");
    return "'" + (brief.length() > 60 ? brief.substring(0, 57) + "..." : brief) + "'";
  }

  private static String plain(String line) {
    String plain = TERMINAL_CODE.matcher(line).replaceAll("");
    // Where something else parts the columns, a no-break space inside a number groups its digits.
    if (SEPARATOR.matcher(plain).find()) {
      plain = THOUSANDS_SPACE.matcher(plain).replaceAll("");
    }
    plain = Normalizer.normalize(plain, Normalizer.Form.NFKC);
    return INVISIBLE.matcher(plain).replaceAll("").replace('│', '|').replace('μ', 'u');
  }
}

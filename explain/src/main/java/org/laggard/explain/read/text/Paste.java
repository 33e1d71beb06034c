package org.laggard.explain.read.text;

import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes off a line what terminals, mail, chat and web pages add to it. */
public final class Paste {
  private static final int LONGEST_PASTE = 100_000;
  private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\t]]");
  private static final Pattern SEPARATOR = Pattern.compile("[ \\t;]|,\\D");
  private static final Pattern THOUSANDS_SPACE =
      Pattern.compile("(?<=\\d)[\\u00a0\\u202f\\u2009](?=\\d{3}(?!\\d))");
  private static final Pattern QUOTE_OR_TIMESTAMP =
      Pattern.compile(
          "^ {0,3}>[> ]*+|^\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d[.,\\dZ+:]*]? ");

  private static final Pattern LONE_HEADING =
      Pattern.compile(
          "(?im)^(?:# ?)?(?:message|msg)?[ _]?size ?(?:\\(\\w+\\))?(?:\\n+[a-z][^\\n\\d]{0,24}){1,12}(?:\\n+\\d[\\w.,+ ]{0,20}$){4}");

  /** As Open MPI's --tag-output, Hydra's -prepend-rank and srun --label write it. */
  public static final Pattern RANK_TAG =
      Pattern.compile(
          "^(?:\\[[\\w@.-]+,(\\d{1,9})]<std(?:out|err)>:|\\[(\\d{1,9})] | *+(\\d{1,9}): )",
          Pattern.MULTILINE);

  private Paste() {}

  public static String clean(String line) {
    String plain = isPrintableAscii(line) ? line : plain(line);
    plain = plain.replace("`", "").replace("**", "").replace("&nbsp;", " ");
    Matcher prefix = QUOTE_OR_TIMESTAMP.matcher(plain);
    return (prefix.lookingAt() ? plain.substring(prefix.end()) : plain).stripTrailing();
  }

  /** Some browsers copy a table as one cell to a line. On one line, its rows can be told apart. */
  public static String withCellsRejoined(String text) {
    return text.length() < LONGEST_PASTE && LONE_HEADING.matcher(text).find()
        ? text.replace("\n", "  ")
        : text;
  }

  public static String withoutRankTags(String text) {
    return RANK_TAG.matcher(text).replaceAll("");
  }

  /** The start of a piece of a file, fit for a message. */
  public static String excerpt(String text) {
    String brief = text.substring(0, Math.min(text.length(), 400)).strip().replaceAll("\\s+", " ");
    return "'" + (brief.length() > 60 ? brief.substring(0, 57) + "..." : brief) + "'";
  }

  private static boolean isPrintableAscii(String line) {
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c > '~' || (c < ' ' && c != '\t')) {
        return false;
      }
    }
    return true;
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

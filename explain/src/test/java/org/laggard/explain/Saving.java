package org.laggard.explain;

import java.util.function.UnaryOperator;

/** Ways in which people save or paste a file. */
enum Saving {
  AS_PRINTED(text -> text),
  WINDOWS(text -> "\ufeff" + text.replace("\n", "\r\n")),
  OLD_MAC(text -> text.replace('\n', '\r')),
  NO_LAST_BREAK(String::stripTrailing),
  DOUBLE_SPACED(text -> text.replace("\n", "\n\n")),
  SINGLE_SPACES(text -> text.replaceAll(" +", " ")),
  ONE_LINE(text -> text.replaceAll("\\s+", " ")),
  TABS(text -> text.replaceAll(" {2,}", "\t")),
  SEMICOLONS(text -> decimalCommas(text.replaceAll("(?<=\\S) {2,}", ";"))),
  COMMAS(text -> text.replaceAll("(?<=\\S) {2,}", ",")),
  DECIMAL_COMMAS(Saving::decimalCommas),
  NO_BREAK_SPACES(text -> text.replace(' ', '\u00a0')),
  QUOTED_IN_MAIL(text -> text.replaceAll("(?m)^", "> ")),
  COLOURED(text -> text.replaceAll("(?m)^.+$", "\u001b[32m$0\u001b[0m")),
  TIME_STAMPED(text -> text.replaceAll("(?m)^", "2025-01-31T09:30:00.123Z ")),
  TAGGED(text -> text.replaceAll("(?m)^", "[1,0]<stdout>:")),
  IN_A_POST(
      text ->
          "I ran it on 2 nodes, and got:\n\n```\n[me@login ~]$ cat out\n"
              + text
              + "```\n\n3 runs agree. Why?\n");

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
  private final UnaryOperator<String> change;

  Saving(UnaryOperator<String> change) {
    this.change = change;
  }

  String apply(String text) {
    return change.apply(text);
  }

  private static String decimalCommas(String text) {
    return text.replaceAll("(\\d)\\.(\\d\\d)", "$1,$2");
  }
}

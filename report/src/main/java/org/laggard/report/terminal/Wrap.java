package org.laggard.report.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Breaks sentences into lines. */
final class Wrap {
  /** A command in backticks counts as one word, so that it can be copied from one line. */
  private static final Pattern WORD = Pattern.compile("(?:`[^`]*+`|\\S)++");

  private Wrap() {}

  /** At least one line. A word longer than the width gets a line to itself. */
  static List<String> lines(String text, int width) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    Matcher word = WORD.matcher(text);
    while (word.find()) {
      if (!line.isEmpty() && line.length() + 1 + word.group().length() > width) {
        lines.add(line.toString());
        line.setLength(0);
      }
      line.append(line.isEmpty() ? "" : " ").append(word.group());
    }
    lines.add(line.toString());
    return lines;
  }
}

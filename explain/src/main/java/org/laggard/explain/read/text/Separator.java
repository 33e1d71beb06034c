package org.laggard.explain.read.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which a line may be parted into cells. */
enum Separator {
  TAB("\t"),
  SEMICOLON(";"),
  BAR("|"),
  COMMA(","),
  /** Two spaces or more, as in an aligned table whose cells hold spaces. */
  GAP(""),
  WORD("");

  private static final Pattern GAPS = Pattern.compile("\\s{2,}|\\t");
  private static final Pattern WORDS = Pattern.compile("[^\\s\"|;#]+");
  private static final Pattern UNIT = Pattern.compile(Unit.ANY);

  private final String delimiter;

  Separator(String delimiter) {
    this.delimiter = delimiter;
  }

  boolean isDelimited() {
    return !delimiter.isEmpty();
  }

  boolean occursIn(String line) {
    return line.contains(delimiter);
  }

  List<String> split(String line) {
    String inner = withoutFrame(line);
    return switch (this) {
      case WORD -> words(inner);
      case GAP -> GAPS.splitAsStream(inner.replace("\"", "").strip()).toList();
      default -> delimited(inner);
    };
  }

  /** The cells of rows whose line breaks have become spaces. */
  List<String> splitRunTogether(String line) {
    return words(this == COMMA ? line.replace(',', ' ') : line);
  }

  private static String withoutFrame(String line) {
    String bare = line.strip();
    if (!bare.startsWith("|")) {
      return line;
    }
    return bare.substring(1, Math.max(1, bare.length() - (bare.endsWith("|") ? 1 : 0)));
  }

  private List<String> delimited(String line) {
    List<String> cells = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i <= line.length(); i++) {
      if (i == line.length() || (!quoted && line.startsWith(delimiter, i))) {
        cells.add(line.substring(start, i).replace("\"", "").strip());
        start = i + 1;
      } else if (line.charAt(i) == '"') {
        quoted = !quoted;
      }
    }
    return cells;
  }

  /** A unit stays with its number. */
  private static List<String> words(String line) {
    List<String> words = new ArrayList<>();
    boolean afterNumber = false;
    for (Matcher match = WORDS.matcher(line); match.find(); ) {
      String word = match.group();
      if (afterNumber && UNIT.matcher(word).matches()) {
        words.set(words.size() - 1, words.get(words.size() - 1) + " " + word);
      } else {
        words.add(word);
      }
      afterNumber = Character.isDigit(word.charAt(word.length() - 1));
    }
    return words;
  }
}

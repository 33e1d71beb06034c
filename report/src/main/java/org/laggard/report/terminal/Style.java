package org.laggard.report.terminal;

import org.laggard.report.content.Tone;

/** Bold and colour, or neither. */
record Style(boolean coloured) {
  String bold(String text) {
    return paint("1", text);
  }

  String faint(String text) {
    return paint("2", text);
  }

  String toned(String text, Tone tone) {
    return switch (tone) {
      case PLAIN, UNSURE -> text;
      case GOOD -> paint("32", text);
      case INFO -> paint("36", text);
      case WARNING -> paint("33", text);
      case CRITICAL -> paint("1;31", text);
    };
  }

  private String paint(String code, String text) {
    return coloured ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}

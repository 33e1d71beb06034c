package org.laggard.explain.answer;

/** Horizontal bars, drawn to an eighth of a character. */
final class Bars {
  private static final String EIGHTHS = "▏▎▍▌▋▊▉█";

  private Bars() {}

  /** Never empty for a value above zero. */
  static String of(double value, double largest, int width) {
    if (!(value > 0 && largest > 0)) {
      return "";
    }
    int eighths = (int) Math.max(1, Math.round(8 * width * Math.min(1, value / largest)));
    return "█".repeat((eighths - 1) / 8) + EIGHTHS.charAt((eighths - 1) % 8);
  }
}

package org.laggard.server.pages;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.List;
import java.util.Locale;
import org.laggard.report.content.Table;
import org.laggard.report.content.Wording;

/** Runs the templates in {@code src/main/jte}, which escape all they print, and helps them. */
public final class Html {
  private static final TemplateEngine ENGINE =
      TemplateEngine.createPrecompiled(
          null, ContentType.Html, null, "org.laggard.server.pages.templates");

  private Html() {}

  static String render(String template, Object page) {
    StringOutput output = new StringOutput();
    ENGINE.render(template + ".jte", page, output);
    return output.toString();
  }

  /** A fraction as a CSS length. */
  public static String percent(double fraction) {
    double bounded = Double.isFinite(fraction) ? Math.max(0, Math.min(1, fraction)) : 0;
    return String.format(Locale.ROOT, "%.2f%%", 100 * bounded);
  }

  public static String cssClass(Enum<?> symbol) {
    return Wording.words(symbol).replace(' ', '-');
  }

  /** The fragment that links to a section. */
  public static String anchor(String title) {
    return title.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
  }

  /** Every second piece stood in backticks. Text with an odd number of them stays whole. */
  public static List<String> splitAtCode(String text) {
    List<String> pieces = List.of(text.split("`", -1));
    return pieces.size() % 2 == 1 ? pieces : List.of(text);
  }

  public static boolean isProse(Table table, int column) {
    return table.columns().get(column).kind() == Table.Kind.PROSE;
  }
}

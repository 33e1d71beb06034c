package org.laggard.report.terminal;

import java.util.ArrayList;
import java.util.List;
import org.laggard.report.content.Cell;
import org.laggard.report.content.Table;

/**
 * Aligns a table's columns. Prose wraps in its column, or moves under a row that leaves no room.
 */
final class TableLayout {
  private static final String GAP = "  ";
  private static final int NARROWEST_PROSE = 36;

  /** Prose this short stays on its row, even if that overruns the line. */
  private static final int LONGEST_REMARK = 16;

  private static final int HANGING_INDENT = 4;

  private final Table table;
  private final Style style;
  private final int[] widths;
  private final int lineWidth;

  TableLayout(Table table, Style style, int lineWidth) {
    this.table = table;
    this.style = style;
    this.lineWidth = lineWidth;
    this.widths = table.columns().stream().mapToInt(column -> width(column.title())).toArray();
    for (List<Cell> row : table.rows()) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], width(Harmless.text(row.get(i).text())));
      }
    }
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (table.hasHeadings()) {
      List<Cell> titles = table.columns().stream().map(column -> Cell.of(column.title())).toList();
      lines.add(style.faint(row(titles).get(0)));
    }
    table.rows().forEach(row -> lines.addAll(row(row)));
    return lines;
  }

  private List<String> row(List<Cell> cells) {
    StringBuilder line = new StringBuilder();
    int used = 0;
    for (int i = 0; i < widths.length; i++) {
      Cell cell = cells.get(i);
      Table.Kind kind = table.columns().get(i).kind();
      if (kind == Table.Kind.PROSE) {
        return withProse(line.toString(), used, cell);
      }
      String text = Harmless.text(cell.text());
      String padding = " ".repeat(widths[i] - width(text));
      String shown = style.toned(text, cell.tone());
      line.append(kind == Table.Kind.NUMBER ? padding + shown : shown + padding).append(GAP);
      used += widths[i] + GAP.length();
    }
    return List.of(line.toString().stripTrailing());
  }

  private List<String> withProse(String start, int used, Cell prose) {
    String text = Harmless.text(prose.text());
    boolean beside = lineWidth - used >= NARROWEST_PROSE || width(text) <= LONGEST_REMARK;
    int indent = beside ? used : HANGING_INDENT;
    List<String> lines = new ArrayList<>();
    if (!beside) {
      lines.add(start.stripTrailing());
    }
    for (String part : Wrap.lines(text, Math.max(LONGEST_REMARK, lineWidth - indent))) {
      if (lines.isEmpty()) {
        lines.add(part.isEmpty() ? start.stripTrailing() : start + style.toned(part, prose.tone()));
      } else if (!part.isEmpty()) {
        lines.add(" ".repeat(indent) + style.toned(part, prose.tone()));
      }
    }
    return lines;
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}

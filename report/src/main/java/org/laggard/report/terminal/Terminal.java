package org.laggard.report.terminal;

import java.io.PrintWriter;
import java.util.List;
import org.laggard.report.content.Block;
import org.laggard.report.content.FindingText;
import org.laggard.report.content.Section;
import org.laggard.report.content.Table;
import org.laggard.report.content.Tone;
import org.laggard.schemas.Finding;
import picocli.CommandLine.Help.Ansi;

/** Lays text out for a terminal. Whatever passes through is made {@link Harmless} first. */
public final class Terminal {
  private static final int DEFAULT_WIDTH = 100;
  private static final String INDENT = "  ";

  private final PrintWriter out;
  private final int width;
  private final Style style;
  private boolean afterBlankLine = true;

  public Terminal(PrintWriter out, int width, boolean coloured) {
    this.out = out;
    this.width = width;
    this.style = new Style(coloured);
  }

  /** As wide as {@code COLUMNS} says, and in colour only on a terminal without {@code NO_COLOR}. */
  public static Terminal on(PrintWriter out) {
    String columns = System.getenv("COLUMNS");
    boolean known = columns != null && columns.matches("[4-9]\\d|[1-9]\\d\\d");
    return new Terminal(
        out, known ? Integer.parseInt(columns) : DEFAULT_WIDTH, Ansi.AUTO.enabled());
  }

  /** The sentence that matters most, set off from what precedes it. */
  public void headline(String text, Tone tone) {
    blankLine();
    Wrap.lines(Harmless.text(text), width)
        .forEach(line -> print(style.bold(style.toned(line, tone))));
  }

  public void heading(String text) {
    headline(text, Tone.PLAIN);
  }

  public void paragraph(String text) {
    paragraph("", text);
  }

  public void table(Table table) {
    table("", table);
  }

  /** Its title, then its paragraphs and tables, indented. */
  public void section(Section section) {
    if (section.blocks().isEmpty()) {
      return;
    }
    heading(section.title());
    boolean afterTable = false;
    for (Block block : section.blocks()) {
      if (afterTable) {
        blankLine();
      }
      if (block instanceof Table table) {
        table(INDENT, table);
      } else if (block instanceof Block.Paragraph paragraph) {
        paragraph(INDENT, paragraph.text());
      }
      afterTable = block instanceof Table;
    }
  }

  /** In the order of {@link FindingText#WORST_FIRST}. */
  public void findings(List<Finding> findings) {
    findings.stream().sorted(FindingText.WORST_FIRST).forEach(this::finding);
  }

  /** What happened, the evidence, the cost, and what to try. */
  public void finding(Finding finding) {
    FindingText text = new FindingText(finding);
    headline(text.headline(), text.tone());
    table(INDENT, text.details());
  }

  /** A finding without its summary, for when a verdict has just said that. */
  public void evidence(Finding finding) {
    FindingText text = new FindingText(finding);
    headline(text.label(), text.tone());
    table(INDENT, text.details());
  }

  /** Never two in a row, and none at the top. */
  public void blankLine() {
    if (!afterBlankLine) {
      print("");
    }
  }

  private void paragraph(String indent, String text) {
    Wrap.lines(Harmless.text(text), width - indent.length()).forEach(line -> print(indent + line));
  }

  private void table(String indent, Table table) {
    new TableLayout(table, style, width - indent.length())
        .lines()
        .forEach(line -> print(indent + line));
  }

  private void print(String line) {
    out.println(line);
    out.flush();
    afterBlankLine = line.isEmpty();
  }
}

package org.laggard.report.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.laggard.report.content.Table;
import org.laggard.report.content.Tone;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

class TerminalTest {
  @Test
  void alignsTextLeftAndNumbersRightAndShowsUnknownAsADash() {
    Table table =
        new Table().text("Call").number("Count").row("MPI_Send", 7).row("MPI_Allreduce", null);

    assertThat(print(80, terminal -> terminal.table(table)))
        .isEqualTo(
            """
            Call           Count
            MPI_Send           7
            MPI_Allreduce      -
            """);
  }

  @Test
  void movesProseUnderARowThatLeavesItNoRoom() {
    Table table = new Table().text("").prose("").row("x".repeat(30), "a remark of some length");

    assertThat(print(40, terminal -> terminal.table(table)))
        .isEqualTo("x".repeat(30) + "\n    a remark of some length\n");
  }

  @Test
  void keepsACommandOnOneLine() {
    assertThat(print(24, terminal -> terminal.paragraph("Start it with `--mca pml ucx` instead.")))
        .isEqualTo("Start it with\n`--mca pml ucx` instead.\n");
  }

  @Test
  void printsAFindingAsSummaryThenEvidenceThenAdvice() {
    Finding finding =
        new Finding(
            "id",
            FindingKind.STRAGGLER,
            Severity.WARNING,
            List.of("n2"),
            List.of(2),
            "Rank 2 is slow.",
            List.of(
                new Evidence("time outside MPI", 0.97, 0.46, "s/s", "for its peers"),
                new Evidence("each step", 0.013, 0.007, "s", "before"),
                new Evidence("stored", 0.97, 0.46, "s/s", null)),
            List.of(),
            "Look at what else runs on n2, and at whether this rank writes output alone.",
            0.02,
            null,
            null,
            null,
            List.of());

    assertThat(print(76, terminal -> terminal.finding(finding)))
        .isEqualTo(
            """
            straggler (warning): Rank 2 is slow.
              Evidence  time outside MPI: 97% of the time, against 46% for its peers
                        each step: 13 ms, against 7 ms before
                        stored: 97% of the time (expected 46%)
              Culprit   rank 2 on n2
              Cost      72 core-seconds
              Try       Look at what else runs on n2, and at whether this rank writes
                        output alone.
            """);
  }

  @Test
  void spellsOutWhatATerminalWouldObey() {
    assertThat(Harmless.text("a\nb\033[2J" + (char) 0x202e + (char) 0x9b + " é $1"))
        .isEqualTo("a\\nb\\u001b[2J\\u202e\\u009b é $1");
  }

  @Property(tries = 200)
  void letsNoControlCharacterThrough(@ForAll String name) {
    String hostile = name + "\033]0;\007\r";
    String printed =
        print(
            60,
            terminal -> {
              terminal.headline(hostile, Tone.WARNING);
              terminal.paragraph(hostile);
              terminal.table(new Table().text("Job").prose("Why").row(hostile, hostile));
            });

    assertThat(printed.replace("\n", "")).doesNotContainPattern("\\p{Cc}");
  }

  private static String print(int width, Consumer<Terminal> printing) {
    var out = new StringWriter();
    printing.accept(new Terminal(new PrintWriter(out), width, false));
    return out.toString();
  }
}

package org.laggard.explain;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.laggard.explain.Outputs.explain;

import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Hints;
import org.laggard.schemas.UserError;

class ReaderPropertiesTest {
  @Provide
  Arbitrary<List<Integer>> times() {
    return Arbitraries.integers().between(1, 9_999_999).list().ofMinSize(5).ofMaxSize(24);
  }

  @Property(seed = "20", tries = 600)
  void readsTheSameFiguresHoweverAFileWasSaved(
      @ForAll Printer printer, @ForAll Saving saving, @ForAll("times") List<Integer> times) {
    Explanation run = explain(saving.apply(printer.print(times)));

    assertThat(run.format()).isEqualTo(printer.format);
    assertThat(Printer.hundredths(run)).isEqualTo(times);
  }

  @Property(seed = "21", tries = 30)
  void readsUtf16ByItsMark(@ForAll Printer printer, @ForAll("times") List<Integer> times) {
    String text = printer.print(times);

    assertThat(Outputs.source("file", text.getBytes(UTF_16)).readings())
        .isEqualTo(Outputs.readings(text));
  }

  @Property(seed = "22", tries = 400)
  void aFileCutShortGivesOnlyTrueFigures(
      @ForAll Printer printer,
      @ForAll("times") List<Integer> times,
      @ForAll @IntRange(max = 999) int thousandths) {
    String whole = printer.print(times);
    int fourRows = whole.indexOf('\n', printer.print(times.subList(0, 4)).length() - 1);
    int from = fourRows < 0 ? whole.length() : fourRows;
    String cut = whole.substring(0, from + (whole.length() - from) * thousandths / 1000);

    List<Integer> read = Printer.hundredths(explain(cut));

    assertThat(read).hasSizeGreaterThanOrEqualTo(4).isEqualTo(times.subList(0, read.size()));
  }

  @Property(seed = "23", tries = 600)
  void aDamagedFileIsExplainedOrRefusedInWords(
      @ForAll Printer printer, @ForAll("times") List<Integer> times, @ForAll long seed) {
    List<String> splinters =
        List.of(
            "",
            "\n",
            " ",
            ",",
            ".",
            "-",
            "0",
            "9".repeat(25),
            "1e999",
            "NaN",
            "\"",
            "|",
            "#",
            "\t",
            "(");
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder(printer.print(times));
    for (int i = 0; i < 12; i++) {
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(4), splinters.get(random.nextInt(splinters.size())));
    }

    try {
      Answer answer =
          Outputs.answer(new Hints(4, 10.0, 1e6, null), text.toString(), printer.print(times));
      assertThat(answer.runs())
          .allSatisfy(run -> assertThat(run.notes().size() + run.findings().size()).isPositive());
      Statistics.collect(answer.findings().isEmpty() ? "quiet" : "findings");
      assertThat(answer.findings().stream().flatMap(finding -> finding.getEvidence().stream()))
          .allSatisfy(evidence -> assertThat(evidence.getValue()).isFinite());
    } catch (UserError refusal) {
      Statistics.collect("refused");
      assertThat(refusal).hasMessageStartingWith("Cannot explain file1: ");
    }
    // Refusing every file, or finding nothing in any, would pass the checks above.
    Statistics.coverage(outcomes -> outcomes.check("findings").percentage(percent -> percent > 15));
  }

  @Property(seed = "24", tries = 100)
  void randomBytesAreRefusedWithTheFormats(@ForAll byte[] bytes) {
    assertThatThrownBy(() -> Outputs.source("file", bytes))
        .isInstanceOf(UserError.class)
        .hasMessageContainingAll("aps", "hydra", "rank-times", "size-table", "osu", "imb", "mpip");
  }
}

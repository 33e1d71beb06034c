package org.laggard.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.model.Source;
import org.laggard.explain.read.ToolOutput;

/** Reads and explains a text as the command would. */
public final class Outputs {
  static final Hints NO_HINTS = new Hints(null, null, null, null);

  private Outputs() {}

  public static Source source(String name, byte[] bytes) {
    try {
      return ToolOutput.read(name, new ByteArrayInputStream(bytes), bytes.length);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  public static List<Reading> readings(String text) {
    return source("file", text.getBytes(UTF_8)).readings();
  }

  static Answer answer(Hints hints, String... texts) {
    return Answer.of(
        IntStream.range(0, texts.length)
            .mapToObj(i -> source("file" + (i + 1), texts[i].getBytes(UTF_8)))
            .toList(),
        hints);
  }

  static Explanation explain(String text) {
    return explain(text, NO_HINTS);
  }

  static Explanation explain(String text, Hints hints) {
    List<Explanation> runs = answer(hints, text).runs();
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }

  static String notes(Explanation run) {
    return String.join("\n", run.notes());
  }

  static List<SizeTable> tables(Explanation run) {
    return run.measurements() instanceof Profile profile
        ? profile.sizes()
        : ((Benchmark) run.measurements()).tables();
  }

  static List<Double> column(SizeTable table, Measure measure) {
    return table.rows().stream().map(row -> row.figures().get(measure)).toList();
  }

  static List<Double> column(String text, Measure measure) {
    return column(tables(explain(text)).get(0), measure);
  }
}

package org.laggard.explain.read;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.Source;
import org.laggard.explain.read.text.Paste;
import org.laggard.schemas.UserError;

/** Reads other tools' output, choosing the readers by its content. */
public final class ToolOutput {
  /** A log of many iterations or a folder of results has more runs than anyone reads at once. */
  static final int MOST_RUNS = 200;

  /** A reader is tried only on a text with one of its clues, which are quicker to find. */
  private record Tool(Function<String, List<Reading>> reader, List<String> clues) {}

  private static final List<Tool> TOOLS =
      List.of(
          new Tool(MpipReader::read, List.of("mpip", "apptime", "@-")),
          new Tool(
              ApsReader::read,
              List.of("summary", "elapsed", "volume", "transfers", "time(", "time, s")),
          new Tool(ImbReader::read, List.of("repetitions", "mpi benchmark")),
          new Tool(OsuReader::read, List.of("osu", "# size", "#size")));

  private ToolOutput() {}

  /**
   * Every run in the stream, the most telling first.
   *
   * @param size in bytes, where it is known beforehand; else zero
   * @throws UserError if nothing can be read from it, or it is too large
   */
  public static Source read(String name, InputStream bytes, long size) throws IOException {
    try {
      return new Source(name, readings(Paste.withCellsRejoined(Input.text(bytes, size))));
    } catch (UserError cause) {
      throw UserError.usage("Cannot explain " + name + ": " + cause.getMessage() + ".");
    }
  }

  private static List<Reading> readings(String text) {
    String untagged = Paste.withoutRankTags(text);
    String lower = text.toLowerCase(Locale.ROOT);
    List<Reading> all = new ArrayList<>();
    for (Tool tool : TOOLS) {
      if (tool.clues().stream().anyMatch(lower::contains)) {
        all.addAll(tool.reader().apply(untagged));
      }
    }
    if (all.isEmpty()) {
      all.addAll(anyProgram(HydraReader.withoutTrace(text)));
    }
    if (Stream.of("[mpiexec@", "[bstrap:", "[proxy:", "MPI startup()").anyMatch(text::contains)) {
      all.addAll(HydraReader.read(text));
    }
    if (all.size() > MOST_RUNS) {
      throw UserError.usage(
          "it holds %d runs, and the limit is %d".formatted(all.size(), MOST_RUNS));
    }
    List<Reading> usable = all.stream().filter(reading -> !isEmpty(reading)).toList();
    if (usable.isEmpty()) {
      throw unknown(whyNothing(text, all));
    }
    return usable;
  }

  /** These readers would also find something in the output of a known tool, or of each other's. */
  private static List<Reading> anyProgram(String text) {
    String untagged = Paste.withoutRankTags(text);
    List<Reading> readings = SizeTableReader.read(untagged);
    if (readings.isEmpty()) {
      readings = RankTimesReader.read(text);
    }
    return readings.isEmpty() ? SizeTableReader.readSentences(untagged) : readings;
  }

  static UserError unknown(String cause) {
    return UserError.usage(cause + "; laggard reads these as plain text: " + formats());
  }

  private static boolean isEmpty(Reading reading) {
    if (reading.measurements() instanceof Benchmark benchmark) {
      return benchmark.tables().isEmpty();
    }
    return reading.measurements() instanceof Profile profile
        && profile.mpiSeconds() == null
        && profile.mpiPercent() == null
        && profile.perRank().isEmpty()
        && profile.calls().isEmpty()
        && profile.sizes().isEmpty();
  }

  private static String whyNothing(String text, List<Reading> empty) {
    if (empty.isEmpty()) {
      return text.isBlank() ? "it is empty" : "it is in no known format";
    }
    Reading first = empty.get(0);
    String cause =
        first.caveats().stream()
            .findFirst()
            .map(sentence -> " (" + sentence.substring(0, sentence.length() - 1) + ")")
            .orElse("");
    return "it looks like %s output, but holds no measurement%s"
        .formatted(first.format().id(), cause);
  }

  private static String formats() {
    return Arrays.stream(Format.values())
        .map(format -> format.id() + " (" + format.description() + ")")
        .collect(joining(", "));
  }
}

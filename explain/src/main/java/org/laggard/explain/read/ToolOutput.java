package org.laggard.explain.read;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Format;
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

  private static final Pattern WRONG_DATA =
      Pattern.compile(
          "DATA VALIDATION ERROR.*|\\bError \\w+,.*size = .*|Got invalid buffer|have been erroneous|BENCHMARKS? FAILED|Out of bounds values : [1-9].*");
  private static final Pattern ABORT =
      Pattern.compile(
          "exited (?:with (?:non-zero )?status|on signal)(?! 0)\\b[ \\d]{0,4}|MPI_ABORT was invoked|called MPI_Abort|Abort\\(\\d+\\) on node|BAD TERMINATION"
              + "|Segmentation fault|Fatal error in \\w+|An error occurred in \\w+|Application error code \\d+|srun: error: .*|CANCELLED AT|Test \\w+ failure");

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
    all.stream()
        .filter(reading -> reading.measurements() instanceof Benchmark)
        .findFirst()
        .ifPresent(run -> noteFailures(untagged, run.failures()));
    if (Stream.of("[mpiexec@", "[bstrap:", "[proxy:", "MPI startup()", "hostname")
        .anyMatch(text::contains)) {
      all.addAll(HydraReader.read(text));
    }
    if (all.size() > MOST_RUNS) {
      throw UserError.usage(
          "it holds %d runs, and the limit is %d".formatted(all.size(), MOST_RUNS));
    }
    List<Reading> usable =
        Repeats.without(
            all.stream().filter(reading -> !isEmpty(reading)).toList(),
            reading -> reading.measurements().facts());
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
    var formats = Stream.of(Format.values()).map(one -> one.id() + " (" + one.description() + ")");
    return UserError.usage(
        cause + "; laggard reads these as plain text: " + formats.collect(joining(", ")));
  }

  private static void noteFailures(String text, Set<String> failures) {
    Matcher wrong = WRONG_DATA.matcher(text);
    Matcher abort = ABORT.matcher(text);
    if (failures.isEmpty() && wrong.find()) {
      failures.add("the data were wrong (" + Paste.excerpt(wrong.group()) + ")");
    }
    if (abort.find()) {
      failures.add("the run aborted (" + Paste.excerpt(abort.group()) + ")");
    }
  }

  private static boolean isEmpty(Reading reading) {
    return reading.format() != Format.HYDRA
        && reading.failures().isEmpty()
        && reading.measurements().facts().findAny().isEmpty();
  }

  private static String whyNothing(String text, List<Reading> empty) {
    if (empty.isEmpty()) {
      return text.isBlank() ? "it is empty" : "it is in no known format";
    }
    Reading first = empty.get(0);
    String cause =
        first.caveats().stream().findFirst().orElse("").replaceFirst("(.+)\\.$", " ($1)");
    return "it looks like " + first.format().id() + " output, but holds no measurement" + cause;
  }
}

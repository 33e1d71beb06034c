package org.laggard.cli.explain;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.answer.AnswerJson;
import org.laggard.explain.answer.AnswerText;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Source;
import org.laggard.explain.read.ToolOutput;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code laggard explain}. */
@Command(
    name = "explain",
    description = {
      "Says what another tool's output shows. Needs no server.",
      "Reads Intel APS, Hydra debug logs, OSU, IMB, mpiP, per-rank timing lines and tables of time by"
          + " message size. Files of a kind are compared."
    })
public final class ExplainCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A text file, or - for standard input.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--ranks",
      paramLabel = "N",
      description = "Ranks of the run, if the file does not say.")
  private @Nullable String ranks;

  @Option(
      names = "--wall",
      paramLabel = "DURATION",
      description = "Length of the run: 3h, 1h30m, 95.5s or 02:59:30.")
  private @Nullable String wall;

  @Option(
      names = "--bytes-per-rank",
      paramLabel = "SIZE",
      description = "What each rank wrote or read: 500MB, 2GiB.")
  private @Nullable String bytesPerRank;

  @Option(
      names = "--unit",
      paramLabel = "UNIT",
      description = "Unit of times printed without one: s, ms, us or ns.")
  private @Nullable String unit;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Hints hints = HintFlags.parse(ranks, wall, bytesPerRank, unit);
    Answer answer = Answer.of(files.stream().distinct().map(ExplainCommand::read).toList(), hints);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    if (json) {
      out.println(AnswerJson.of(answer));
    } else {
      AnswerText.write(answer, Terminal.on(out));
    }
    out.flush();
    return 0;
  }

  private static Source read(String file) {
    try {
      if (file.equals("-")) {
        return ToolOutput.read("standard input", System.in, 0);
      }
      try (InputStream bytes = new FileInputStream(file)) {
        return ToolOutput.read(file, bytes, new File(file).length());
      }
    } catch (IOException failure) {
      throw UserError.usage("Cannot read " + failure.getMessage() + ".");
    }
  }
}

package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.laggard.agent.support.Command;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints how well the detectors do on real jobs, by kind of finding. */
@CommandLine.Command(name = "scoreboard", mixinStandardHelpOptions = true)
public final class Scoreboard {
  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Scoreboard()).execute(arguments));
  }

  @CommandLine.Command(
      mixinStandardHelpOptions = true,
      description =
          "Runs one round of jobs for each seed on the test cluster, as root, and scores them.")
  void record(
      @Option(names = "--seeds", required = true, split = ",") List<Long> seeds,
      @Option(
              names = "--only",
              defaultValue = "",
              description =
                  "Jobs whose title has this regular expression. Those that need the whole machine end in 'spinning'.")
          Pattern only,
      @Option(
              names = "--every",
              defaultValue = "1",
              description = "Take every so many of those jobs.")
          int every,
      @Option(names = "--skip", defaultValue = "0", description = "Start after so many.") int skip,
      @Option(names = "--at-once", defaultValue = "12", description = "Sleeping jobs side by side.")
          int atOnce,
      @Option(
              names = "--linger",
              defaultValue = "0",
              description =
                  "Seconds to add before, during and after each fault, as a replay at a longer interval needs.")
          int lingerSeconds,
      @Parameters(paramLabel = "FILE", description = "Where the recording goes.") Path file)
      throws IOException, InterruptedException, ExecutionException {
    Map<String, Scenario> jobs = new LinkedHashMap<>();
    for (long seed : seeds) {
      List<Scenario> round = Scenarios.draw(seed);
      for (int i = 0; i < round.size(); i++) {
        jobs.put(String.format(Locale.ROOT, "s%d-%02d", seed, i), round.get(i));
      }
    }
    jobs.values().removeIf(scenario -> !only.matcher(scenario.title).find());
    List<String> names = List.copyOf(jobs.keySet());
    jobs.keySet().removeIf(name -> names.indexOf(name) % every != skip);
    jobs.values().forEach(scenario -> scenario.linger(lingerSeconds));
    Path folder = Files.createTempDirectory("scoreboard");
    try {
      Recording recording = Recorder.record(jobs, atOnce, folder);
      recording.write(file);
      print(recording.trials());
    } finally {
      Command.of("rm", "-rf", folder).run();
    }
  }

  @CommandLine.Command(
      description = "Scores what the live pipeline said when the files were recorded.")
  void live(@Parameters(paramLabel = "FILE", arity = "1..*") List<Path> files) throws IOException {
    var trials = new ArrayList<Trial>();
    for (Path file : files) {
      trials.addAll(Recording.read(file).trials());
    }
    print(trials);
  }

  @CommandLine.Command(
      mixinStandardHelpOptions = true,
      description = "Scores today's detectors on recordings.")
  void replay(
      @Option(names = "--interval", defaultValue = "1", description = "Seconds between samples.")
          int intervalSeconds,
      @Parameters(paramLabel = "FILE", arity = "1..*") List<Path> files)
      throws IOException {
    var trials = new ArrayList<Trial>();
    for (Path file : files) {
      trials.addAll(Recording.read(file).replay(intervalSeconds));
    }
    print(trials);
  }

  private static void print(List<Trial> trials) {
    var score = new Score(trials);
    score.mistakes.stream().sorted().forEach(System.out::println);
    System.out.print("\n" + score.table());
  }
}

package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.laggard.agent.support.Checkout;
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

  /** The options that say which jobs are meant. */
  static final class Choice {
    @Option(names = "--seeds", required = true, split = ",")
    List<Long> seeds = List.of();

    @Option(
        names = "--only",
        description =
            "Jobs whose title has this regular expression, as 'lammps|gromacs', 'real', 'field' or 'sleeping'.")
    Pattern only = Pattern.compile("");

    @Option(
        names = "--slow-ranks",
        paramLabel = "RUNS",
        description =
            "In place of a round: so many slow ranks in real applications, for each seed.")
    int slowRanks;

    @Option(
        names = "--healthy",
        paramLabel = "MINUTES",
        description = "In place of a round: healthy real applications for so long, for each seed.")
    int healthyMinutes;

    Map<String, Scenario> jobs() {
      var plan = new Plan(only);
      for (long seed : seeds) {
        if (slowRanks == 0 && healthyMinutes == 0) {
          plan.addRound(seed);
        }
        plan.addSlowRanks(seed, slowRanks);
        plan.addHealthy(seed, Duration.ofMinutes(healthyMinutes));
      }
      return plan.jobs;
    }
  }

  @CommandLine.Command(
      mixinStandardHelpOptions = true,
      description = "Lists the jobs that 'record' would run.")
  void list(@CommandLine.Mixin Choice choice) {
    choice
        .jobs()
        .forEach(
            (name, job) ->
                System.out.printf(
                    Locale.ROOT,
                    "%s (%s): %d x %d ranks, %.0f s, %s%n",
                    name,
                    job.title,
                    job.nodes,
                    job.ranksPerNode,
                    job.seconds,
                    String.join(" ", job.arguments())));
  }

  @CommandLine.Command(
      mixinStandardHelpOptions = true,
      description =
          "Runs one round of jobs for each seed on the test cluster, as root, and scores them.")
  int record(
      @CommandLine.Mixin Choice choice,
      @Option(names = "--at-once", defaultValue = "12", description = "Sleeping jobs side by side.")
          int atOnce,
      @Option(
              names = "--reports",
              description = "Keep each job's last report, in the folder FILE.reports.")
          boolean keepReports,
      @Parameters(paramLabel = "FILE", description = "Where the recording goes, after every job.")
          Path file)
      throws IOException, InterruptedException, ExecutionException {
    Map<String, Scenario> jobs = choice.jobs();
    if (jobs.isEmpty()) {
      System.err.println("No job's title has '" + choice.only + "'. 'scoreboard list' shows them.");
      return 2;
    }
    try (Command.Running install =
        Command.of(Checkout.path("bench/bin/install-test-parts"), "applications").start()) {
      install.await(Duration.ofHours(1)).orThrow();
    }
    // Some jobs run as other users.
    Path folder =
        Files.createTempDirectory(
            "scoreboard",
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
    try {
      var destination =
          new Recorder.Destination(file, keepReports ? Path.of(file + ".reports") : null);
      Recording recording = Recorder.record(jobs, atOnce, folder, destination);
      print(List.of(recording));
      var lost = new TreeSet<>(jobs.keySet());
      recording.trials().forEach(trial -> lost.remove(trial.job()));
      if (!lost.isEmpty()) {
        System.out.println("\nThese jobs did not run: " + lost);
      }
      return lost.isEmpty() ? 0 : 1;
    } finally {
      Command.of("rm", "-rf", folder).run();
    }
  }

  @CommandLine.Command(
      description = "Scores what the live pipeline said when the files were recorded.")
  void live(@Parameters(paramLabel = "FILE", arity = "1..*") List<Path> files) throws IOException {
    print(read(files));
  }

  @CommandLine.Command(description = "Scores today's detectors on recordings.")
  void replay(@Parameters(paramLabel = "FILE", arity = "1..*") List<Path> files)
      throws IOException {
    print(read(files).stream().map(Recording::replay).toList());
  }

  private static List<Recording> read(List<Path> files) throws IOException {
    var recordings = new ArrayList<Recording>();
    for (Path file : files) {
      recordings.add(Recording.read(file));
    }
    return recordings;
  }

  private static void print(List<Recording> recordings) {
    List<Trial> trials = recordings.stream().flatMap(one -> one.trials().stream()).toList();
    var score =
        new Score(trials, recordings.stream().flatMap(one -> one.accusations().stream()).toList());
    score.mistakes.stream().sorted().forEach(System.out::println);
    score.borneOut.stream().sorted().forEach(line -> System.out.println("borne out: " + line));
    System.out.print("\n" + score.table() + Summary.of(trials));
  }
}

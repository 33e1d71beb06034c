package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;

/** Builds the workload, and sets each job's program up in a folder of its own. */
final class Workloads {
  private static final Path HPCC_INPUT = Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt");

  private final Path folder;
  private final Path workload;

  Workloads(Path folder) {
    this.folder = folder;
    Path source = Checkout.path("bench/src/main/c/workloads");
    workload =
        Mpi.OPEN_MPI_4.compile(
            source.resolve("main.c"),
            folder.resolve("workload"),
            source.resolve("options.c"),
            source.resolve("work.c"),
            source.resolve("patterns.c"),
            source.resolve("files.c"),
            "-fopenmp",
            "-rdynamic",
            "-lm");
  }

  Path folder(String application) throws IOException {
    return Files.createDirectories(folder.resolve(application));
  }

  /**
   * What follows the launcher's own options. Each application has its own name, so that one job
   * does not become the baseline of another.
   */
  Command commandLine(Scenario scenario, String application) throws IOException {
    Path home = folder(application);
    int ranks = scenario.ranks();
    Object[] options = options(scenario);
    Command command =
        switch (scenario.program) {
          case WORKLOAD -> Command.of(named(home, application)).args(options);
          case TWO_WORKLOADS ->
              Command.of("-n", ranks / 2, named(home, application + "-air"))
                  .args(options)
                  .args("step=0.1", ":", "-n", ranks / 2, named(home, application + "-sea"))
                  .args(options)
                  .args("step=0.07", "check=0.1");
          case LAMMPS ->
              Command.of("lmp", "-in", melt(home), "-log", "none", "-screen", "none")
                  .args("-var", "seconds", (int) scenario.seconds);
          case HPCC -> hpcc(home, ranks);
        };
    return command.in(home);
  }

  private static Object[] options(Scenario scenario) {
    var words = new ArrayList<>(scenario.options);

    words.addAll(
        List.of(
            "from=" + scenario.onsetSeconds,
            "to=" + scenario.liftSeconds,
            "seconds=" + scenario.seconds));
    return words.toArray();
  }

  private Path named(Path home, String name) throws IOException {
    Path link = home.resolve(name);
    return Files.exists(link) ? link : Files.createLink(link, workload);
  }

  private static Path melt(Path home) throws IOException {
    try (InputStream input = Workloads.class.getResourceAsStream("/scoreboard/melt.in")) {
      return Files.write(home.resolve("melt.in"), Objects.requireNonNull(input).readAllBytes());
    }
  }

  private static Command hpcc(Path home, int ranks) throws IOException {
    String input =
        Files.readString(HPCC_INPUT)
            .replaceFirst("(?m)^\\d+ +Ns", "2000 Ns")
            .replaceFirst("(?m)^\\d+ +Ps", "1 Ps")
            .replaceFirst("(?m)^\\d+ +Qs", ranks + " Qs");
    Files.writeString(home.resolve("hpccinf.txt"), input);
    return Command.of("hpcc");
  }
}

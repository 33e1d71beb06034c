package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;

/** Sets up the real applications' cases, and knows how each is ended and where its timers are. */
final class Applications {
  static final Path INPUTS = Checkout.path("bench/src/main/resources/scoreboard");

  /** Debian's own, which has its mpi4py. */
  private static final String PYTHON = "/usr/bin/python3";

  private static final String OPENFOAM_HOME = "/usr/share/openfoam";
  private static final Path HPCC_EXAMPLE = Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt");

  private Applications() {}

  /** Fills the folder with the case, and returns what each rank runs there. */
  static Command prepare(Scenario job, Path folder) throws IOException {
    // The fault must not outlast the job.
    int seconds = (int) job.seconds + (job.onsetSeconds > 0 ? 3 : 0);
    var blanks = new HashMap<>(job.options);
    blanks.put("seconds", Integer.toString(seconds));
    if (job.program != Program.HPCC) {
      copyInputs(INPUTS.resolve(job.program.label), folder, blanks);
    }
    return switch (job.program) {
      case LAMMPS -> Command.of("lmp", "-in", job.option("input") + ".in");
      case GROMACS -> gromacs(job, folder, seconds);
      case ESPRESSO -> espresso(job, folder);
      case OPENFOAM -> openFoam(folder);
      case HPCC -> hpcc(job, folder, seconds);
      case PYTHON ->
          Command.of(PYTHON, "waves.py", seconds, job.option("cells"), job.option("output_steps"));
      case TICKETS -> Command.of(PYTHON, "tickets.py", job.option("case"), job.seconds);
      case IDLE_POOL -> Command.of(PYTHON, "-m", "mpi4py.futures", "idle_pool.py", seconds);
      default -> throw new IllegalArgumentException(job.program + " is no application");
    };
  }

  /** OpenFOAM has no limit on wall time, but reads its controls again when they change. */
  static void askToEnd(Program program, Path folder) throws IOException {
    if (program == Program.OPENFOAM) {
      Path controls = folder.resolve("system/controlDict");
      Path changed = folder.resolve("system/changed");
      Files.writeString(
          changed, Files.readString(controls).replace("stopAt endTime", "stopAt writeNow"));
      Files.move(changed, controls, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Quantum ESPRESSO's status is not 0 when it stops at {@code max_seconds}. */
  static boolean endedCleanly(Program program, Command.Result result) {
    return program == Program.ESPRESSO ? result.out().contains("JOB DONE") : result.status() == 0;
  }

  static @Nullable Timers timers(Program program, Path folder, String output) throws IOException {
    return switch (program) {
      case LAMMPS -> Timers.ofLammps(output);
      case GROMACS -> Timers.ofGromacs(Files.readString(folder.resolve("water.log")));
      case ESPRESSO -> Timers.ofEspresso(output);
      case HPCC -> Timers.ofHpcc(Files.readString(folder.resolve("hpccoutf.txt")));
      case PYTHON -> Timers.ofPython(output);
      default -> null;
    };
  }

  private static void copyInputs(Path from, Path to, Map<String, String> blanks)
      throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String text = Files.readString(file);
        for (Map.Entry<String, String> blank : blanks.entrySet()) {
          text = text.replace("@" + blank.getKey() + "@", blank.getValue());
        }
        Path copy = to.resolve(from.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, text);
      }
    }
  }

  private static Command gromacs(Scenario job, Path folder, int seconds) {
    double side = Double.parseDouble(job.option("box_nm"));
    double height = side * Double.parseDouble(job.option("stretch"));
    for (String step :
        List.of(
            "solvate -cs spc216 -box %1$s %1$s %1$s -o cube.gro -p water.top".formatted(side),
            "editconf -f cube.gro -box %1$s %1$s %2$s -noc -o box.gro".formatted(side, height),
            "grompp -f relax.mdp -c box.gro -p water.top -o relax.tpr",
            "mdrun -deffnm relax -ntmpi 1",
            "grompp -f water.mdp -c relax.gro -p water.top -o water.tpr")) {
      Command.of("gmx").args((Object[]) step.split(" ", -1)).in(folder).run().orThrow();
    }
    return Command.of("gmx_mpi", "mdrun", "-deffnm", "water", "-maxh", seconds / 3600.0)
        .args("-cpt", job.option("checkpoint_minutes"), "-ntomp", job.option("threads"))
        .args((Object[]) job.option("mdrun").split(" ", -1))
        .env("OMP_NUM_THREADS", job.option("threads"));
  }

  /** The crystal is one cubic cell wide, two deep and {@code cells} high. */
  private static Command espresso(Scenario job, Path folder) throws IOException {
    double[][] faceCentred = {{0, 0, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}};
    var atoms = new ArrayList<String>();
    for (int cell = 0; cell < 2 * Integer.parseInt(job.option("cells")); cell++) {
      int deep = cell % 2;
      int high = cell / 2;
      for (double[] site : faceCentred) {
        for (double shift : new double[] {0, 0.25}) {
          atoms.add(
              "Si %s %s %s\n"
                  .formatted(site[0] + shift, deep + site[1] + shift, high + site[2] + shift));
        }
      }
    }
    Path input = folder.resolve("silicon.in");
    Files.writeString(
        input,
        Files.readString(input).replace("@atoms@", Integer.toString(atoms.size()))
            + String.join("", atoms));
    return Command.of("pw.x", "-in", input.getFileName());
  }

  private static Command openFoam(Path folder) {
    for (String tool : List.of("blockMesh", "decomposePar")) {
      Command.of(tool)
          .env("WM_PROJECT_DIR", OPENFOAM_HOME)
          .env("PWD", folder)
          .in(folder)
          .run()
          .orThrow();
    }
    return Command.of("env", "WM_PROJECT_DIR=" + OPENFOAM_HOME, "icoFoam", "-parallel");
  }

  /** hpcc cannot be stopped early, so its matrix is sized: one of order 3,000 takes about 6 s. */
  private static Command hpcc(Scenario job, Path folder, int seconds) throws IOException {
    long order = Math.round(3000 * Math.pow(seconds / 6.0, 1 / 2.2));
    Files.writeString(
        folder.resolve("hpccinf.txt"),
        Files.readString(HPCC_EXAMPLE)
            .replaceFirst("(?m)^\\d+ +Ns", order + " Ns")
            .replaceFirst("(?m)^\\d+ +NBs", job.option("block") + " NBs")
            .replaceFirst("(?m)^\\d+ +Ps", "1 Ps"));
    return Command.of("hpcc");
  }
}

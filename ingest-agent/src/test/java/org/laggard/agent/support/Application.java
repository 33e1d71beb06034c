package org.laggard.agent.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Debian's builds of two real programs, each with an input for two ranks of Open MPI 4. */
public enum Application {
  HPCC {
    @Override
    public List<String> run(Command launcher, ProbedJob job) throws IOException {
      Path output = job.directory().resolve("hpccoutf.txt");
      Files.deleteIfExists(output);
      Files.copy(
          input("hpccinf.txt"),
          job.directory().resolve("hpccinf.txt"),
          StandardCopyOption.REPLACE_EXISTING);
      // With a threaded BLAS, the residual differs from run to run.
      launcher.env("OPENBLAS_NUM_THREADS", 1).env("OMP_NUM_THREADS", 1);
      launcher.args("hpcc").run().orThrow();
      return Files.readAllLines(output).stream()
          .filter(
              line -> line.matches("(Success|HPL_[A-Z]norm\\w+|PTRANS_residual|\\w+_Errors)=.*"))
          .toList();
    }
  },

  LAMMPS {
    @Override
    public List<String> run(Command launcher, ProbedJob job) {
      launcher.args("lmp", "-log", "none", "-var", "steps", 500, "-in", input("fluid.lammps"));
      return launcher
          .run()
          .orThrow()
          .out()
          .lines()
          .filter(line -> line.matches(" +\\d+( +-?[\\d.]+){3} *"))
          .toList();
    }
  };

  /** Returns the lines of its output that hold results rather than timings. */
  public abstract List<String> run(Command launcher, ProbedJob job) throws IOException;

  private static Path input(String name) {
    return Checkout.path("ingest-agent/src/test/inputs").resolve(name);
  }
}

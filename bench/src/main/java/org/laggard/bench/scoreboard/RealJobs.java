package org.laggard.bench.scoreboard;

import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.laggard.bench.scoreboard.Scenario.Interference;
import org.laggard.bench.scoreboard.Scenario.Place;
import org.laggard.schemas.FindingKind;

/** Draws jobs of real applications, on two ranks that have a core each. */
final class RealJobs {
  private static final double HELD_SECONDS = 22;
  private static final double AFTER_SECONDS = 12;
  private static final double STEADY_SECONDS = 45;

  private final SplittableRandom random;

  RealJobs(SplittableRandom random) {
    this.random = random;
  }

  List<Scenario> round() {
    var jobs = new ArrayList<Scenario>();
    for (Program program : Program.REAL) {
      jobs.add(job("healthy", program).throughout(60));
      jobs.add(slowRank(program));
      jobs.add(faulty("stopped rank", program, Interference.STOP_CULPRITS, STALL));
    }
    for (int i = 0; i < 2; i++) {
      jobs.add(faulty("stray process", anyProgram(), Interference.STRAY_PROCESS, CPU_CONTENTION));
    }
    jobs.add(
        faulty("shared core", anyProgram(), Interference.PIN_CULPRITS_TO_ONE_CORE, CPU_CONTENTION)
            .on(1, 2)
            .expect(CPU_CONTENTION, List.of(0, 1)));
    jobs.add(uneven(Program.LAMMPS).with("input", "liquid").with("filled", between(0.6, 0.75)));
    jobs.add(
        uneven(Program.GROMACS)
            .with("stretch", between(1.4, 1.8))
            .with("mdrun", "-dd 1 1 2 -dlb no"));
    return jobs;
  }

  Scenario healthy(Program program) {
    return job("healthy", program).throughout(random.nextInt(60, 301));
  }

  /** From 1.5 to 3 times, the small factors most often. */
  Scenario slowRank(Program program) {
    return faulty("slow rank", program, Interference.SLOW_CULPRITS, STRAGGLER)
        .with("factor", Math.round(150 * Math.pow(2, random.nextDouble())) / 100.0);
  }

  /** The far part of the box is empty, so the first rank has more to do. */
  private Scenario uneven(Program program) {
    return job("uneven work", program).throughout(STEADY_SECONDS).expect(IMBALANCE, List.of(0));
  }

  /** One in three goes on until the finding can have resolved. */
  private Scenario faulty(String what, Program program, Interference how, FindingKind kind) {
    return job(what, program)
        .timed(between(15, 22), HELD_SECONDS, random.nextInt(3) == 0 ? AFTER_SECONDS : 0)
        .suffer(how)
        .expect(kind, List.of(random.nextInt(2)));
  }

  private Scenario job(String what, Program program) {
    int nodes = random.nextInt(1, 3);
    return setUp(new Scenario(what + ", " + program.label + ", real"), program)
        .on(nodes, 2 / nodes);
  }

  /** Gives the job an ordinary case of this application, on one node. */
  Scenario setUp(Scenario job, Program program) {
    job.program = program;
    job.bound = true;
    job.on(1, 2).in(Place.WHOLE_MACHINE).with("seed", random.nextInt(1, 100_000));
    return switch (program) {
      case LAMMPS ->
          job.with("input", random.nextBoolean() ? "liquid" : "copper")
              .with("cells", 2 * random.nextInt(7, 13))
              .with("filled", 1)
              .with("output_steps", 100 * random.nextInt(1, 11))
              .with("checkpoint_steps", 1000 * random.nextInt(1, 4));
      case GROMACS ->
          job.with("box_nm", between(3.5, 5.5))
              .with("stretch", 1)
              .with("cutoff_nm", 1.0)
              .with("grid_nm", 0.12)
              .with("output_steps", 250 * random.nextInt(1, 9))
              .with("checkpoint_minutes", between(0.25, 1))
              .with("threads", 1)
              .with("mdrun", "-dlb auto");
      case ESPRESSO ->
          job.with("cells", random.nextInt(1, 3)).with("cutoff_ry", random.nextInt(16, 31));
      case OPENFOAM ->
          job.with("cells", random.nextInt(36, 57))
              .with("output_steps", 50 * random.nextInt(1, 5))
              .with("format", random.nextBoolean() ? "ascii" : "binary");
      case HPCC -> job.with("block", 32 * random.nextInt(3, 9));
      case PYTHON ->
          job.with("cells", 100 * random.nextInt(6, 15))
              .with("output_steps", 500 * random.nextInt(1, 5));
      default -> throw new IllegalArgumentException(program + " is no real application");
    };
  }

  private Program anyProgram() {
    return Program.REAL.get(random.nextInt(Program.REAL.size()));
  }

  private double between(double least, double most) {
    return Math.round(100 * random.nextDouble(least, most)) / 100.0;
  }
}

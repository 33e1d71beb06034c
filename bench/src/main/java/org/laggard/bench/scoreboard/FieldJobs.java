package org.laggard.bench.scoreboard;

import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.SERIAL_SECTION;
import static org.laggard.schemas.FindingKind.SLOW_TRANSPORT;
import static org.laggard.schemas.FindingKind.STALL;

import java.util.List;
import org.laggard.bench.scoreboard.Scenario.Place;

/** Jobs in the shape of users' tickets, of which the words matter as well as the finding. */
final class FieldJobs {
  private static final double SECONDS = 40;

  private FieldJobs() {}

  static List<Scenario> draw(RealJobs real) {
    Scenario exchange = ticket("exchange", SECONDS).on(1, 2).expect(SLOW_TRANSPORT, List.of());
    exchange.bound = true;
    exchange.launcherOptions.addAll(
        List.of("--mca", "btl", "tcp,self", "--mca", "btl_tcp_if_include", "lo"));
    Scenario pool = new Scenario("idle pool, field").on(1, 2).in(Place.WHOLE_MACHINE);
    pool.program = Program.IDLE_POOL;
    Scenario crowded = application(real, "four threads to a rank", Program.GROMACS);
    crowded.bound = false;
    return List.of(
        ticket("one_writer", 60).expect(SERIAL_SECTION, List.of(0)),
        ticket("members", 60),
        ticket("early_exit", 30)
            .timed(4, 26, 0)
            .expect(STALL, List.of(1))
            .saying("(?s)left early.*standard error"),
        exchange,
        liquid(real, "dump at every step")
            .with("output_steps", 1)
            .saying("Held back: Output took [6-8]\\d% of the job's time"),
        liquid(real, "half-empty box").with("filled", 0.5).expect(IMBALANCE, List.of(0)),
        application(real, "idle PME rank", Program.GROMACS)
            .with("mdrun", "-npme 1")
            .expect(IMBALANCE, List.of(0))
            .saying("-npme"),
        crowded
            .with("threads", 4)
            .expect(CPU_CONTENTION, List.of(0, 1))
            .saying("(?s)^(?!.*on [3-9] cores).*on 2 cores"),
        pool.throughout(75).expect(SERIAL_SECTION, List.of(0)).saying("(?i)idle|wait"));
  }

  private static Scenario ticket(String name, double seconds) {
    var job = new Scenario(name + ", field").on(1, 4).in(Place.WHOLE_MACHINE).with("case", name);
    job.program = Program.TICKETS;
    return job.throughout(seconds);
  }

  /** Of 32,000 atoms when the box is full. */
  private static Scenario liquid(RealJobs real, String what) {
    return application(real, what, Program.LAMMPS).with("input", "liquid").with("cells", 20);
  }

  private static Scenario application(RealJobs real, String what, Program program) {
    return real.setUp(new Scenario(what + ", " + program.label + ", field"), program)
        .throughout(SECONDS);
  }
}

package org.laggard.bench.scoreboard;

import static java.util.stream.Collectors.joining;
import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.POLLING;
import static org.laggard.schemas.FindingKind.SLOW_IO;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.laggard.bench.scoreboard.Scenario.Interference;
import org.laggard.bench.scoreboard.Scenario.Program;

/** Draws one round of jobs from a seed: the place, size and start of every fault and look-alike. */
final class Scenarios {
  private static final List<String> COUPLED = List.of("allreduce", "halo", "alltoall", "openmp");
  private static final List<String> PATTERNS =
      List.of(
          "allreduce",
          "halo",
          "alltoall",
          "openmp",
          "pipeline",
          "master",
          "polling",
          "dozing",
          "overlap",
          "two programs",
          "long steps");

  private final SplittableRandom random;
  private final List<Scenario> drawn = new ArrayList<>();

  private Scenarios(long seed) {
    random = new SplittableRandom(seed);
  }

  static List<Scenario> draw(long seed) {
    var round = new Scenarios(seed);
    round.slowRanks();
    round.stalls();
    round.slowLinks();
    round.slowFilesAndPolling();
    round.lookAlikes();
    round.onTheProcessor();
    return round.drawn;
  }

  private void slowRanks() {
    for (String pattern : PATTERNS) {
      Scenario job = job("slow rank", pattern);
      // Nobody waits for an idle master, or for the lighter of two programs.
      int first = pattern.equals("master") ? 1 : 0;
      int end = job.program == Program.TWO_WORKLOADS ? job.ranks() / 2 : job.ranks();
      slow(job, List.of(random.nextInt(first, end)));
    }
    for (int i = 0; i < 2; i++) {
      Scenario job = job("slow node", coupled()).on(3, 2);
      int node = random.nextInt(job.nodes);
      slow(job, List.of(2 * node, 2 * node + 1));
    }
    for (String pattern : List.of("allreduce", "halo", "alltoall", "openmp")) {
      Scenario job = job("uneven work", pattern).fromTheStart();
      slow(job, anyRank(job)).expect(IMBALANCE, job.culprits);
    }
  }

  private void stalls() {
    for (String pattern : List.of(coupled(), "polling", "master")) {
      Scenario job = job("stopped rank", pattern).suffer(Interference.STOP_CULPRITS);
      job.expect(STALL, anyRank(job));
    }
    for (String kind : List.of("receive", "send", "collective")) {
      Scenario job = job("deadlock by " + kind, coupled()).on(4, 1).onOwnNodes().neverLifted();
      int first = random.nextInt(4);
      List<Integer> stuck =
          kind.equals("collective")
              ? List.of(first)
              : List.of(first, (first + random.nextInt(1, 4)) % 4);
      job.with("deadlock", kind).with("stuck", listed(stuck)).expect(STALL, stuck);
    }
  }

  private void slowLinks() {
    for (String pattern : List.of("allreduce", "halo", "alltoall", "pipeline")) {
      throttle(job("throttled link", pattern), pattern.equals("pipeline") ? 3 : 4, 2, 5);
    }
    throttle(job("mildly throttled link", "halo"), 4, 0.5, 1);
    Scenario job = throttle(job("link throttled from the start", "halo").fromTheStart(), 4, 2, 5);
    job.afterHealthyRun = true;
  }

  /** A message takes the link between these many steps' work. */
  private Scenario throttle(Scenario job, int sendingNodes, double leastSteps, double mostSteps) {
    double step = 0.08;
    int bytes = job.title.endsWith("pipeline") ? 32_000 : random.nextInt(60_000, 250_000);
    job.on(4, 1).onOwnNodes().suffer(Interference.THROTTLE_LINK).expect(SLOW_TRANSFER, List.of());
    job.node = random.nextInt(sendingNodes);
    job.linkKilobitsPerSecond =
        (int) (bytes * 8e-3 / (step * random.nextDouble(leastSteps, mostSteps)));
    return job.with("step", step).with("bytes", bytes);
  }

  private void slowFilesAndPolling() {
    output("slow file system").with("slow_disk", between(2.5, 6)).expect(SLOW_IO, List.of());
    Scenario one = output("slow file system for one rank").with("collective", 0);
    one.expect(SLOW_IO, anyRank(one))
        .with("slow_disk", between(2.5, 6))
        .with("on", listed(one.culprits));
    for (int i = 0; i < 2; i++) {
      job("polling for late senders", "polling")
          .with("step", 0.02)
          .with("delay", between(0.04, 0.1))
          .expect(POLLING, List.of());
    }
  }

  private void lookAlikes() {
    PATTERNS.forEach(pattern -> job("healthy", pattern));
    job("tasks of uneven length", "master").with("jitter", 0.9);
    job("scattered steps", coupled()).with("jitter", 0.4);
    for (String pattern : List.of(coupled(), "pipeline", "master")) {
      job("phases", pattern).with("phase", between(8, 20)).with("factor", between(1.5, 4));
    }
    for (int i = 0; i < 3; i++) {
      job("checkpoints", coupled()).with("checkpoint", between(1, 6)).with("every", between(6, 15));
      job("slow rank that rotates", coupled())
          .with("rotate", between(1, 6))
          .with("factor", between(1.5, 3));
    }
    job("one long checkpoint", coupled()).with("checkpoint", between(15, 30)).with("every", 100);
    job("long compute on all ranks", coupled()).with("solo", between(20, 35));
    job("suspended job", coupled()).suffer(Interference.SUSPEND_JOB);
    Scenario silent =
        job("silent agent", coupled()).onOwnNodes().suffer(Interference.SILENCE_AGENT);
    silent.node = random.nextInt(silent.nodes);
    for (String pattern : List.of("halo", "alltoall")) {
      job("late senders", pattern).with("take_turns", 1).with("factor", between(2, 5));
      job("larger messages", pattern).with("bytes", 8000).with("larger", between(8, 60));
    }
    output("healthy");
    output("uneven writes").with("uneven", between(0.2, 0.5));
  }

  private void onTheProcessor() {
    Scenario shared = spinning("shared core", Program.WORKLOAD);
    shared.suffer(Interference.PIN_CULPRITS_TO_ONE_CORE).expect(CPU_CONTENTION, List.of(0, 1));
    for (Program program : List.of(Program.LAMMPS, Program.HPCC)) {
      spinning("healthy", program);
    }
    Scenario stray = spinning("stray process", Program.LAMMPS).suffer(Interference.STRAY_PROCESS);
    stray.expect(CPU_CONTENTION, anyRank(stray));
    Scenario stopped =
        spinning("stopped rank", random.nextBoolean() ? Program.LAMMPS : Program.HPCC);
    stopped.suffer(Interference.STOP_CULPRITS).expect(STALL, anyRank(stopped));
    Scenario slow = spinning("slow rank", Program.WORKLOAD);
    slow(slow, anyRank(slow));
  }

  private Scenario job(String what, String pattern) {
    var job = new Scenario(what + ", " + pattern);
    job.on(random.nextInt(2, 5), random.nextInt(1, 3));
    if (job.ranks() < 4 || job.ranks() > 6) {
      job.on(4, 1);
    }
    job.onsetSeconds = between(17, 23);
    job.liftSeconds = job.onsetSeconds + between(37, 40);
    job.seconds = job.liftSeconds + 9;
    job.with("seed", random.nextInt(1000)).with("step", between(0.05, 0.25));
    job.with("bytes", 8 << random.nextInt(3, 12)).with("pattern", pattern);
    switch (pattern) {
      case "openmp" -> job.with("pattern", "halo").with("threads", 2);
      case "dozing" -> job.with("pattern", "polling").with("doze", between(0.001, 0.005));
      case "long steps" -> job.with("pattern", "allreduce").with("step", between(1, 2.5));
      case "two programs" -> job.with("pattern", "halo").on(3, 2).program = Program.TWO_WORKLOADS;
      default -> {}
    }
    drawn.add(job);
    return job;
  }

  private Scenario output(String what) {
    return job(what, "output")
        .with("step", between(0.3, 1))
        .with("bytes", 200_000)
        .with("disk", between(0.1, 0.3))
        .with("collective", random.nextInt(2));
  }

  private Scenario spinning(String what, Program program) {
    boolean real = program != Program.WORKLOAD;
    Scenario job = job(what, (real ? program.name() : "allreduce") + ", spinning").on(1, 2);
    job.with("pattern", "allreduce").with("work", "spin");
    job.with("step", between(0.005, 0.05)).program = program;
    job.spins = true;
    job.onsetSeconds = between(5, 8);
    job.liftSeconds = job.onsetSeconds + 16;
    job.seconds = job.liftSeconds + 8;
    return job;
  }

  /** From 1.3 to 3 times, the small factors most often. */
  private Scenario slow(Scenario job, List<Integer> ranks) {
    double factor = 1.3 * Math.pow(2.3, Math.pow(random.nextDouble(), 2));
    return job.with("slow", listed(ranks))
        .with("factor", Math.round(100 * factor) / 100.0)
        .expect(STRAGGLER, ranks);
  }

  private List<Integer> anyRank(Scenario job) {
    return List.of(random.nextInt(job.ranks()));
  }

  private String coupled() {
    return COUPLED.get(random.nextInt(COUPLED.size()));
  }

  private double between(double least, double most) {
    return Math.round(1000 * random.nextDouble(least, most)) / 1000.0;
  }

  private static String listed(List<Integer> ranks) {
    return ranks.stream().map(String::valueOf).collect(joining(","));
  }
}

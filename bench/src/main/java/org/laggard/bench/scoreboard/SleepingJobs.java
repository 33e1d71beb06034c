package org.laggard.bench.scoreboard;

import static java.util.stream.Collectors.joining;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.POLLING;
import static org.laggard.schemas.FindingKind.SERIAL_SECTION;
import static org.laggard.schemas.FindingKind.SLOW_INIT;
import static org.laggard.schemas.FindingKind.SLOW_IO;
import static org.laggard.schemas.FindingKind.SLOW_LAUNCH;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.laggard.bench.scoreboard.Scenario.Interference;
import org.laggard.bench.scoreboard.Scenario.Place;

/** Draws the small workload's jobs: the place, size and start of every fault and look-alike. */
final class SleepingJobs {
  /** Time for three records of an agent, and then for one more with the fault gone. */
  private static final double HELD_SECONDS = 30;

  private static final double AFTER_SECONDS = 20;
  private static final double STEADY_SECONDS = 50;

  /** Accounts that every Debian has. */
  private static final List<String> USERS = List.of("daemon", "games", "nobody");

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
          "coupled models",
          "output server",
          "communication thread",
          "long steps");

  private final SplittableRandom random;
  private final List<Scenario> drawn = new ArrayList<>();

  private SleepingJobs(SplittableRandom random) {
    this.random = random;
  }

  static List<Scenario> draw(SplittableRandom random) {
    var round = new SleepingJobs(random);
    round.slowRanks();
    round.unevenWork();
    round.stalls();
    round.slowLinks();
    round.slowFilesAndPolling();
    round.slowStarts();
    round.badNode();
    round.ensembles();
    round.lookAlikes();
    return round.drawn;
  }

  private void slowRanks() {
    for (String pattern : PATTERNS) {
      Scenario job = job("slow rank", pattern);
      // Nobody waits for an idle master or an output server.
      int first = pattern.equals("master") ? 1 : 0;
      int end = job.ranks() - (pattern.equals("output server") ? 1 : 0);
      slow(job, List.of(random.nextInt(first, end)));
    }
    for (int i = 0; i < 2; i++) {
      Scenario job = job("slow node", coupled()).on(3, 2);
      int node = random.nextInt(job.nodes);
      slow(job, List.of(2 * node, 2 * node + 1));
    }
  }

  private void unevenWork() {
    for (String pattern : COUPLED) {
      uneven("uneven work", pattern);
    }
    for (int i = 0; i < 2; i++) {
      uneven("uneven work in a phase that recurs", coupled())
          .with("recur", between(3, 7))
          .with("factor", between(2, 3));
      uneven("uneven work that drifts", coupled())
          .with("factor", between(1.4, 1.8))
          .with("drift", between(1.3, 1.7));
      checkpoints("costly checkpoints", between(2, 4), between(0.9, 1.5))
          .expect(SERIAL_SECTION, List.of(0));
    }
    job("one long checkpoint", coupled())
        .neverLifted()
        .with("checkpoint", between(20, 26))
        .with("first", 0)
        .with("every", 1000)
        .expect(SERIAL_SECTION, List.of(0));
  }

  private Scenario uneven(String what, String pattern) {
    Scenario job = job(what, pattern).throughout(STEADY_SECONDS);
    return slow(job, anyRank(job)).expect(IMBALANCE, job.culprits);
  }

  private Scenario checkpoints(String what, double seconds, double pausesInCheckpoints) {
    return job(what, coupled())
        .throughout(60)
        .with("checkpoint", seconds)
        .with("every", Math.round(10 * seconds * pausesInCheckpoints) / 10.0);
  }

  private void slowStarts() {
    Scenario hop = job("slow ssh", coupled()).on(4, 1).in(Place.OWN_NODES).throughout(10);
    hop.suffer(Interference.SLOW_SSH).with("ssh_delay", between(5, 9));
    // The launcher runs on the first node, and makes no hop to it.
    hop.expect(SLOW_LAUNCH, List.of()).node = random.nextInt(1, hop.nodes);
    Scenario late = job("late rank", coupled()).throughout(10);
    late.expect(SLOW_INIT, anyRank(late))
        .with("late", listed(late.culprits))
        .with("late_by", between(4, 8));
  }

  private void badNode() {
    for (String user : USERS) {
      Scenario job = job("bad node", coupled()).on(3, 1).in(Place.BAD_NODE).neverLifted();
      slow(job, List.of(2)).with("factor", between(1.5, 3)).user = user;
    }
  }

  private void ensembles() {
    ensemble("unequal members");
    ensemble("member in a new phase").with("slow", "3,4,5").with("factor", between(1.5, 3));
    Scenario slow = ensemble("slow rank");
    slow(slow, anyRank(slow));
    Scenario stuck = ensemble("deadlock by receive").in(Place.OWN_NODES).neverLifted();
    int first = 3 * random.nextInt(2) + random.nextInt(2);
    stuck.expect(STALL, List.of(first, first + 1));
    stuck.with("deadlock", "receive").with("stuck", listed(stuck.culprits));
  }

  private Scenario ensemble(String what) {
    return job(what, "ensemble")
        .on(3, 2)
        .with("pattern", random.nextBoolean() ? "halo" : "allreduce")
        .with("teams", 2)
        .with("unequal", between(1.3, 2.5));
  }

  private void stalls() {
    for (String pattern : List.of(coupled(), "polling", "master")) {
      Scenario job = job("stopped rank", pattern).suffer(Interference.STOP_CULPRITS);
      job.expect(STALL, anyRank(job));
    }
    for (String kind : List.of("receive", "send", "collective")) {
      Scenario job =
          job("deadlock by " + kind, coupled()).on(4, 1).in(Place.OWN_NODES).neverLifted();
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
    Scenario job =
        throttle(job("link throttled from the start", "halo").throughout(STEADY_SECONDS), 4, 2, 5);
    job.afterHealthyRun = true;
  }

  /** A message takes the link between these many steps' work. */
  private Scenario throttle(Scenario job, int sendingNodes, double leastSteps, double mostSteps) {
    double step = 0.08;
    int bytes = job.option("pattern").equals("pipeline") ? 32_000 : random.nextInt(60_000, 250_000);
    job.on(4, 1)
        .in(Place.OWN_NODES)
        .suffer(Interference.THROTTLE_LINK)
        .expect(SLOW_TRANSFER, List.of());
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
      checkpoints("cheap checkpoints", between(0.5, 2.5), between(8, 12));
      job("slow rank that rotates", coupled())
          .with("rotate", between(1, 6))
          .with("factor", between(1.5, 3));
    }

    job("long compute on all ranks", coupled()).with("solo", between(20, 35));
    job("suspended job", coupled()).suffer(Interference.SUSPEND_JOB);
    Scenario silent =
        job("silent agent", coupled()).in(Place.OWN_NODES).suffer(Interference.SILENCE_AGENT);
    silent.node = random.nextInt(silent.nodes);
    for (String pattern : List.of("halo", "alltoall")) {
      job("late senders", pattern).with("take_turns", 1).with("factor", between(2, 5));
      job("larger messages", pattern).with("bytes", 8000).with("larger", between(8, 60));
    }
    output("healthy");
    output("uneven writes").with("uneven", between(0.2, 0.5));
  }

  private Scenario job(String what, String pattern) {
    var job = new Scenario(what + ", " + pattern + ", sleeping");
    job.on(random.nextInt(2, 5), random.nextInt(1, 3));
    if (job.ranks() < 4 || job.ranks() > 6) {
      job.on(4, 1);
    }
    job.timed(between(17, 23), HELD_SECONDS, AFTER_SECONDS);
    job.with("seed", random.nextInt(1000)).with("step", between(0.05, 0.25));
    job.with("bytes", 8 << random.nextInt(3, 12)).with("pattern", pattern);
    switch (pattern) {
      case "openmp" -> job.with("pattern", "halo").with("threads", 2);
      case "dozing" -> job.with("pattern", "polling").with("doze", between(0.001, 0.005));
      case "long steps" -> job.with("pattern", "allreduce").with("step", between(1, 2.5));
      case "coupled models" -> {
        job.on(3, 2).with("pattern", "halo").with("step", between(0.1, 0.25));
        job.with("teams", 2).with("coupled", 1).with("substeps", 2).program = Program.TWO_WORKLOADS;
      }
      case "output server" -> job.with("pattern", "halo").with("server", 1);
      case "communication thread" -> job.with("pattern", "allreduce").with("listener", 1);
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

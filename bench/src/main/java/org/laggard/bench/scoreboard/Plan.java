package org.laggard.bench.scoreboard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The jobs that a seed draws, by name. No job depends on which of the others are chosen. */
final class Plan {
  final Map<String, Scenario> jobs = new LinkedHashMap<>();

  private final Predicate<String> isChosen;

  Plan(Pattern titles) {
    isChosen = titles.asPredicate();
  }

  void addRound(long seed) {
    var random = new SplittableRandom(seed);
    var round = new ArrayList<>(SleepingJobs.draw(random.split()));
    round.addAll(new RealJobs(random.split()).round());
    round.addAll(FieldJobs.draw(new RealJobs(random.split())));
    for (int i = 0; i < round.size(); i++) {
      add("s", seed, i, round.get(i));
    }
  }

  void addSlowRanks(long seed, int count) {
    addInTurn(
        "r",
        seed,
        new RealJobs(new SplittableRandom(~seed))::slowRank,
        added -> added.size() >= count);
  }

  void addHealthy(long seed, Duration time) {
    addInTurn(
        "h",
        seed,
        new RealJobs(new SplittableRandom(seed + (1L << 32)))::healthy,
        added -> added.stream().mapToDouble(job -> job.seconds).sum() >= time.toSeconds());
  }

  /** Takes the applications in turn, unless none of them is chosen. */
  private void addInTurn(
      String series,
      long seed,
      Function<Program, Scenario> draw,
      Predicate<List<Scenario>> enough) {
    var added = new ArrayList<Scenario>();
    int programs = Program.REAL.size();
    for (int i = 0; !enough.test(added) && (i < programs || !added.isEmpty()); i++) {
      Scenario job = draw.apply(Program.REAL.get(i % programs));
      if (add(series, seed, i, job)) {
        added.add(job);
      }
    }
  }

  private boolean add(String series, long seed, int number, Scenario job) {
    boolean chosen = isChosen.test(job.title);
    if (chosen) {
      jobs.put(String.format(Locale.ROOT, "%s%d-%03d", series, seed, number), job);
    }
    return chosen;
  }
}

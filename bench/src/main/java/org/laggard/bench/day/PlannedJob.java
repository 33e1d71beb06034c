package org.laggard.bench.day;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A job as the scheduler ran it. Seconds count from the start of the day. */
record PlannedJob(
    String name,
    int uid,
    String application,
    List<String> hosts,
    int startSecond,
    int seconds,
    Story story,
    long seed) {

  private static final int USERS = 150;
  private static final int APPLICATIONS = 40;
  private static final int MEDIAN_SECONDS = 3600;
  private static final int SHORTEST_SECONDS = 120;
  private static final int LONGEST_SECONDS = 12 * 3600;
  private static final int EPILOG_SECONDS = 30;

  /** Each doubling of a job's size, up to a quarter of the cluster, is this much rarer. */
  private static final double DOUBLES = 0.62;

  /** First come, first served from a queue that is never empty, on the lowest free nodes. */
  static List<PlannedJob> schedule(int nodes, int daySeconds, Random random) {
    int[] freeAt = new int[nodes];
    var jobs = new ArrayList<PlannedJob>();
    for (int now = 0; ; ) {
      int size = 1;
      while (8 * size <= nodes && random.nextDouble() < DOUBLES) {
        size *= 2;
      }
      int start = Math.max(now, Arrays.stream(freeAt).sorted().toArray()[size - 1]);
      if (start + SHORTEST_SECONDS > daySeconds) {
        return jobs;
      }
      int drawn = (int) (MEDIAN_SECONDS * Math.exp(1.1 * random.nextGaussian()));
      int seconds =
          Math.min(
              Math.max(SHORTEST_SECONDS, drawn), Math.min(LONGEST_SECONDS, daySeconds - start));
      List<Integer> taken =
          IntStream.range(0, nodes).filter(n -> freeAt[n] <= start).limit(size).boxed().toList();
      taken.forEach(node -> freeAt[node] = start + seconds + EPILOG_SECONDS);
      // A few users run most of the jobs, and each has two applications.
      int user = (int) (USERS * Math.pow(random.nextDouble(), 2));
      jobs.add(
          new PlannedJob(
              "job" + jobs.size(),
              1000 + user,
              "app" + (3 * user + random.nextInt(2)) % APPLICATIONS,
              taken.stream().map(node -> "n" + node).toList(),
              start,
              seconds,
              Story.draw(random),
              random.nextLong()));
      now = start;
    }
  }
}

package org.laggard.bench.day;

import java.util.Random;

/** What happens in a job. None of it is the machine's fault. */
enum Story {
  STEADY(22),
  PHASES(12),
  CHECKPOINTS(12),
  BUSY_FIRST_RANK(12),
  UNEVEN_NODES(12),
  /** As where a mesh is refined. */
  WORK_GATHERS_ON_A_NODE(5),
  CANCELLED(8),
  /** It stands until its time limit. */
  DEADLOCK(4),
  BAD_BINDING(3),
  TRANSFERS_SLOW_DOWN(5),
  WRITES_SLOW_DOWN(5);

  private final int percentOfJobs;

  Story(int percentOfJobs) {
    this.percentOfJobs = percentOfJobs;
  }

  static Story draw(Random random) {
    int left = random.nextInt(100);
    for (Story story : values()) {
      left -= story.percentOfJobs;
      if (left < 0) {
        return story;
      }
    }
    throw new IllegalStateException("The stories' shares must add up to 100.");
  }
}

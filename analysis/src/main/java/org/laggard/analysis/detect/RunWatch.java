package org.laggard.analysis.detect;

import java.util.List;
import org.laggard.analysis.run.RunView;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.state.RunWatchMemory;

/** The detectors' second stage, by run. */
public final class RunWatch {
  private RunWatch() {}

  public static List<Suspicion> assess(RunWatchMemory memory, RunView view) {
    return List.of();
  }

  public static List<Lesson> lessons(RunWatchMemory memory, RunView view) {
    return List.of();
  }
}

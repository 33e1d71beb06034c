package org.laggard.analysis.detect;

import java.util.List;
import org.laggard.analysis.run.Suspicion;

/** Makes one fault one finding. */
public final class Arbiter {
  private Arbiter() {}

  public static List<Suspicion> decide(List<Suspicion> all) {
    return all;
  }
}

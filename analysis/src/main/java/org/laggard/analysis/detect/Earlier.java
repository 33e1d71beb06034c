package org.laggard.analysis.detect;

import java.util.List;
import org.laggard.analysis.run.RunView;

/** What earlier runs of the same user, application, size and partition measured. */
final class Earlier {
  private Earlier() {}

  /** 0 when no earlier run measured it. */
  static double median(RunView view, String measure) {
    List<Double> values = view.earlier(view.applicationKey(), measure).stream().sorted().toList();
    return values.isEmpty() ? 0 : values.get(values.size() / 2);
  }
}

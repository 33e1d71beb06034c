package org.laggard.analysis.run;

import java.util.Set;
import org.laggard.analysis.detect.stall.StallDetector;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;

/** Decides what reaches beyond a job's owner: a page, or a strike against a host. */
final class Escalation {
  private Escalation() {}

  static Suspicion of(Suspicion suspicion, RunView view) {
    Double cost = suspicion.coreHoursLost();
    boolean costly =
        isStuck(suspicion, view)
            && cost != null
            && cost >= view.thresholds().get(StallDetector.PAGE_COST);
    return suspicion
        .withSeverity(costly ? Severity.CRITICAL : suspicion.severity())
        .againstHosts(suspicion.againstHosts() && singlesOut(suspicion, view));
  }

  private static boolean isStuck(Suspicion suspicion, RunView view) {
    return switch (suspicion.kind()) {
      case STALL -> true;
      case SLOW_LAUNCH, SLOW_INIT -> view.state() == RunState.LAUNCHING;
      default -> false;
    };
  }

  /** At most half of the job's hosts are blamed, those that it never reached included. */
  private static boolean singlesOut(Suspicion suspicion, RunView view) {
    Set<String> blamed = Set.copyOf(suspicion.hosts());
    // A launch host that runs no rank says nothing of how compute nodes should do.
    long others =
        view.nodes().stream()
            .filter(
                node -> Census.isWorking(node) || node.getLaunch().getPart().getLauncher() == null)
            .filter(node -> !blamed.contains(node.getHost()))
            .count();
    return !blamed.isEmpty() && blamed.size() <= others;
  }
}

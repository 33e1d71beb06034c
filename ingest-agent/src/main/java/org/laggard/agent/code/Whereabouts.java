package org.laggard.agent.code;

import java.time.Duration;
import java.util.List;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.StackGroup;

/**
 * Where a rank was last seen: by its stack if that is known of what it does now, and else by its
 * call site.
 */
final class Whereabouts {
  /** A rank that has started nothing for this long is no longer where it was before. */
  private static final long SETTLED_NANOS = Duration.ofSeconds(3).toNanos();

  private Whereabouts() {}

  static StackGroup of(
      RankSample sample, Subject subject, List<CodePlace> callSite, long nowNanos) {
    CallInProgress call = sample.getInProgress();
    var group =
        new StackGroup(
            1,
            List.of(sample.getRank(), sample.getRank()),
            "",
            subject.pid > 0 ? subject.pid : null,
            Activity.COMPUTING,
            null,
            List.of(),
            0f);
    Subject.Sighting seen = call == null ? subject.outsideMpi : subject.inMpi;
    if (call != null) {
      group.setActivity(Activity.MPI);
      group.setCall(call.getCall());
      boolean finalizing = sample.getPhase() == RankPhase.IN_FINALIZE;
      group.setFrames(finalizing ? List.of() : callSite);
      // A call site in Python is only the binding's.
      if (seen != null
          && !seen.frames().isEmpty()
          && (seen.interpreted() || seen.fromNanos() >= nowNanos - call.getElapsedNanos())) {
        group.setFrames(seen.frames());
      }
    } else if (seen != null
        && (seen.atNanos() >= subject.operatedNanos
            || nowNanos - subject.operatedNanos < SETTLED_NANOS)) {
      group.setActivity(seen.activity() == Activity.STOPPED ? Activity.COMPUTING : seen.activity());
      group.setFrames(seen.frames());
      group.setAgeSeconds((nowNanos - seen.atNanos()) / 1e9f);
    } else if (sample.getProcessState() == ProcessState.SLEEPING
        || sample.getProcessState() == ProcessState.DISK_WAIT) {
      group.setActivity(
          sample.getProcessState() == ProcessState.SLEEPING ? Activity.SLEEP : Activity.FILE);
    }
    if (sample.getProcessState() == ProcessState.STOPPED) {
      group.setActivity(Activity.STOPPED);
    }
    return group;
  }
}

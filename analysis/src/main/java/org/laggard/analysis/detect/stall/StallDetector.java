package org.laggard.analysis.detect.stall;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;

/**
 * The job stands still. A stopped or dead process and a deadlock can be proven, and are named
 * within seconds. A rank that stays away from MPI may be in a serial section, and ranks that all
 * wait may be in one long transfer, so those come later. Only a hung file system is the machine's
 * fault.
 */
public final class StallDetector extends Detector {
  static final Threshold PROVEN = new Threshold("stall.proven_seconds", 8, 2, 604_800);
  static final Threshold SUSPECTED = new Threshold("stall.suspected_seconds", 60, 2, 604_800);
  public static final Threshold PAGE_COST = new Threshold("stall.page_core_hours", 500, 0, 1e9);

  private static final Set<FindingKind> OF_A_RUNNING_JOB =
      EnumSet.complementOf(
          EnumSet.of(FindingKind.STALL, FindingKind.SLOW_LAUNCH, FindingKind.SLOW_INIT));

  public StallDetector() {
    super(
        FindingKind.STALL, Course.PASSING, List.of(PROVEN, SUSPECTED, PAGE_COST), OF_A_RUNNING_JOB);
  }

  @Override
  protected Standstill measure(NodeInterval node, Memory memory) {
    return StandstillMeter.measure(node, memory.as(StandstillMemory.class));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new StallJudge(moment, votes, memory.as(StallMemory.class));
  }
}

package org.laggard.server.ledger;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Severity;

/** What a run is found and sorted by, taken from its report. */
final class RunColumns {
  private static final int LOSS_BITS = 48;

  private RunColumns() {}

  /** What an operator would hand to the scheduler, or failing that the job's name. */
  static String jobId(JobReport report) {
    return requireNonNullElse(report.getIdentity().getSchedulerJobId(), report.getJob());
  }

  /** Each task of an array is a batch job of its own. */
  static @Nullable String batchId(RunIdentity identity) {
    return arrayTask(identity) != null ? arrayTask(identity) : identity.getSchedulerJobId();
  }

  static @Nullable String schedulerId(RunIdentity identity) {
    String job = batchId(identity);
    String step = identity.getSchedulerStepId();
    return job == null || step == null ? job : job + "." + step;
  }

  /** Every name but its id that a run goes by. A job's id thus covers its steps and tasks. */
  static Set<String> aliases(JobReport report) {
    RunIdentity identity = report.getIdentity();
    Set<String> aliases = new HashSet<>();
    aliases.add(report.getJob());
    if (identity.getArrayJobId() != null) {
      aliases.add(identity.getArrayJobId());
    }
    for (String job : new String[] {identity.getSchedulerJobId(), arrayTask(identity)}) {
      if (job != null) {
        aliases.add(job);
        aliases.add(job.replaceFirst("^(\\d+)\\..*", "$1")); // PBS adds its server's name.
        if (identity.getSchedulerStepId() != null) {
          aliases.add(job + "." + identity.getSchedulerStepId());
        }
      }
    }
    return aliases;
  }

  private static @Nullable String arrayTask(RunIdentity identity) {
    return identity.getArrayJobId() == null || identity.getArrayTaskId() == null
        ? null
        : identity.getArrayJobId() + "_" + identity.getArrayTaskId();
  }

  static double coreHoursLost(JobReport report) {
    return Causes.amount(report.getCoreHours().getUsed() - report.getCoreHours().getUseful());
  }

  /** Sorts by open findings, then by past ones, then running before ended, then by time lost. */
  static long badness(JobReport report) {
    long open = 0;
    long ever = 0;
    for (Finding finding : report.getFindings()) {
      ever = Math.max(ever, weight(finding.getSeverity()));
      if (finding.getResolvedAt() == null) {
        open = Math.max(open, weight(finding.getSeverity()));
      }
    }
    long tier = open << 3 | ever << 1 | (RunStates.isLive(report.getState()) ? 1 : 0);
    long lostCoreMillis = Math.round(3.6e6 * coreHoursLost(report));
    return tier << LOSS_BITS | Math.min(lostCoreMillis, (1L << LOSS_BITS) - 1);
  }

  static int weight(Severity severity) {
    return switch (severity) {
      case CRITICAL -> 3;
      case WARNING -> 2;
      case INFO, UNKNOWN -> 1;
    };
  }

  static long findingKinds(JobReport report) {
    long kinds = 0;
    for (Finding finding : report.getFindings()) {
      kinds |= bit(finding.getKind());
    }
    return kinds;
  }

  /** Stored, so a new kind goes at the end of the schema's list. A test holds it to that. */
  @SuppressWarnings("EnumOrdinal")
  static long bit(FindingKind kind) {
    return 1L << kind.ordinal();
  }
}

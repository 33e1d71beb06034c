package org.laggard.report.content;

import java.util.Optional;
import org.laggard.report.api.Job;
import org.laggard.schemas.Allocation;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Units;

/** What the scheduler gave a job, and what its runs made of it. */
public record BatchText(Job job) {
  /** Fewer cores may be left idle for the sake of memory or an even split. */
  private static final double MOSTLY_USED = 0.75;

  /** "the job asked for 128 cores and used 32", where that is worth saying. */
  Optional<String> idleCores() {
    Allocation allocation = job.report().getAllocation();
    Job.BatchJob batch = job.batch();
    boolean judged =
        job.report().getEfficiency().getParallel() != null
            && job.report().getUnrecorded().isEmpty()
            && job.report().getSilentHosts().isEmpty()
            && job.report().getState() != RunState.LAUNCHING
            && Verdict.secondsAfterStartup(job.report()) >= Verdict.SHORTEST_JUDGED_SECONDS;
    return judged
            && batch != null
            && allocation != null
            && allocation.getCores() != null
            && batch.cores() < MOSTLY_USED * allocation.getCores()
        ? Optional.of(
            "the job asked for %s and used %s"
                .formatted(Units.count(allocation.getCores(), "core"), Units.count(batch.cores())))
        : Optional.empty();
  }

  /** For a run's report. */
  Section section() {
    Job.BatchJob batch = job.batch();
    Section section = new Section("The batch job").show(allocation());
    return batch == null || batch.runs() < 2
        ? section
        : section
            .say("Job %s holds %s.".formatted(batch.id(), Units.count(batch.runs(), "run")))
            .link("All its steps on one page", Links.batch(job.report().getRunId()));
  }

  public Table allocation() {
    Allocation allocation = job.report().getAllocation();
    Job.BatchJob batch = job.batch();
    if (allocation == null || batch == null) {
      return Table.facts();
    }
    Integer cores = allocation.getCores();
    Long limit = allocation.getTimeLimitSeconds();
    return Table.facts()
        .fact("State in Slurm", allocation.getState())
        .fact(
            "Allocated",
            (cores == null ? "" : Units.count(cores, "core") + " on ")
                + Units.count(allocation.getNodes(), "node"))
        .fact("Used at most", batch.cores() > 0 ? Units.count(batch.cores(), "core") : null)
        .fact("Time limit", limit == null ? null : Units.seconds((double) limit));
  }

  static Section memory(JobReport report, int rowLimit) {
    Table table = new Table().text("Host").number("Peak");
    report.getPeakMemory().stream()
        .limit(rowLimit)
        .forEach(
            host -> table.row(Links.nodeCell(host.getHost()), Units.bytes(host.getPeakBytes())));
    Section section = new Section("Memory").show(table);
    return table.rows().isEmpty()
        ? section
        : section.say(
            "The ranks' resident memory, looked at every second. A page that they share counts for each."
                + (table.rows().size() < report.getNodes()
                    ? " Only the fullest hosts are shown."
                    : ""));
  }
}

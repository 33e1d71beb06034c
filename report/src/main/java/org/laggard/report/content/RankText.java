package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.laggard.report.api.Job;
import org.laggard.report.api.Queries;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;

/** Each rank's time. Of a large job: the culprits, the extremes and the median. */
public final class RankText {
  private static final int EXTREMES_SHOWN = 3;

  /** Ranks are even when the least busy computes this share of what the busiest does. */
  private static final double EVEN_SHARE = 0.9;

  /** A job that only writes a log needs no column for it. */
  private static final double LEAST_SHOWN_SHARE = 0.001;

  private RankText() {}

  /** The ranks on a job's page and on the pages after it, at least as far as {@code lastRank}. */
  public static List<Job.Rank> fetch(Queries queries, Job job, int lastRank) {
    List<Job.Rank> ranks = new ArrayList<>(job.perRank());
    Integer next = job.nextRank();
    while (next != null && next <= lastRank) {
      Job page = queries.job(job.report().getRunId(), next).orElse(null);
      if (page == null) {
        break;
      }
      ranks.addAll(page.perRank());
      next = page.nextRank();
    }
    return ranks;
  }

  static Section section(JobReport report, List<Job.Rank> ranks, int rowLimit) {
    Section section = new Section("Ranks");
    List<Job.Rank> busiestFirst =
        ranks.stream()
            .filter(rank -> rank.usefulSeconds() != null)
            .sorted(Comparator.comparingDouble(RankText::useful).reversed())
            .toList();
    if (busiestFirst.isEmpty()) {
      return section;
    }
    Set<Integer> culprits =
        report.getFindings().stream()
            .flatMap(finding -> finding.getRanks().stream())
            .collect(Collectors.toSet());
    List<Job.Rank> shown = ranks;
    if (ranks.size() > rowLimit) {
      shown = selection(busiestFirst, culprits, rowLimit);
      section.say(
          "Of ranks %d to %d: the busiest, the median, the least busy, and any that need a look."
              .formatted(ranks.get(0).rank(), ranks.get(ranks.size() - 1).rank()));
    }
    section.show(table(shown, culprits));
    double least = useful(busiestFirst.get(busiestFirst.size() - 1));
    return least < EVEN_SHARE * useful(busiestFirst.get(0))
        ? section.say("Ranks with the most time in MPI are usually waiting for those with least.")
        : section;
  }

  private static List<Job.Rank> selection(
      List<Job.Rank> busiestFirst, Set<Integer> culprits, int rowLimit) {
    List<Job.Rank> shown = new ArrayList<>();
    int count = busiestFirst.size();
    int remarkable = 0;
    for (int i = 0; i < count; i++) {
      Job.Rank rank = busiestFirst.get(i);
      boolean landmark = i < EXTREMES_SHOWN || i == count / 2 || i >= count - EXTREMES_SHOWN;
      if (landmark || (!remark(rank, culprits).isEmpty() && remarkable++ < rowLimit)) {
        shown.add(rank);
      }
    }
    return shown;
  }

  private static Table table(List<Job.Rank> ranks, Set<Integer> culprits) {
    Table table = new Table().number("Rank").text("Host");
    table.number("Computing", "In files", "In MPI", "Stopped", "Busy").text("CPUs").prose("");
    for (Job.Rank rank : ranks) {
      double stopped = Objects.requireNonNullElse(rank.stoppedSeconds(), 0.0);
      double elapsed = useful(rank) + Objects.requireNonNullElse(rank.mpiSeconds(), 0.0) + stopped;
      double inFiles = FileText.ordinarySeconds(rank);
      table.row(
          rank.rank(),
          Links.nodeCell(rank.host()),
          Cell.seconds(rank.usefulSeconds() == null ? null : useful(rank) - inFiles),
          Cell.seconds(inFiles >= LEAST_SHOWN_SHARE * elapsed && inFiles > 0 ? inFiles : null),
          Cell.seconds(rank.mpiSeconds()),
          Cell.seconds(stopped > 0 ? rank.stoppedSeconds() : null),
          Cell.share(useful(rank), elapsed),
          rank.allowedCpus(),
          Cell.of(remark(rank, culprits)).toned(Tone.WARNING));
    }
    return table.withoutUnknownColumns();
  }

  private static String remark(Job.Rank rank, Set<Integer> culprits) {
    if (rank.phase() == RankPhase.ABORTED) {
      return "called MPI_Abort";
    } else if (rank.phase() == RankPhase.DIED) {
      return "ended without MPI_Finalize";
    }
    return culprits.contains(rank.rank()) ? "named by a finding" : "";
  }

  private static double useful(Job.Rank rank) {
    return Objects.requireNonNullElse(rank.usefulSeconds(), 0.0);
  }
}

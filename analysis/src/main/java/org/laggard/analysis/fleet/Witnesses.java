package org.laggard.analysis.fleet;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.laggard.schemas.Explained;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.state.Testimony;

/** The findings of several jobs that point at one cause. */
record Witnesses(Collection<Testimony> all) {
  long runs() {
    return distinct(Testimony::getRunId);
  }

  long users() {
    return distinct(Testimony::getUid);
  }

  long applications() {
    return distinct(Testimony::getApplication);
  }

  /** One user's runs of one application count once. */
  long unrelatedJobs() {
    return distinct(Witnesses::relation);
  }

  /** One for each of {@link #unrelatedJobs}: its earliest. */
  Collection<Testimony> unrelated() {
    return all.stream()
        .collect(
            Collectors.toMap(
                Witnesses::relation,
                Function.identity(),
                BinaryOperator.minBy(Comparator.comparingLong(Testimony::getOpenedMillis))))
        .values();
  }

  private static String relation(Testimony testimony) {
    return testimony.getUid() + "/" + testimony.getApplication();
  }

  /** Unrelated jobs, of which all that blame only their rank 0 count as one. */
  long independent() {
    var others = new Witnesses(all.stream().filter(one -> !one.getAboutFirstRank()).toList());
    return Math.min(unrelatedJobs(), others.unrelatedJobs() + 1);
  }

  double coreHoursLost() {
    return all.stream().mapToDouble(Testimony::getCoreHoursLost).sum();
  }

  /** The latest first. */
  List<String> jobNames() {
    return all.stream()
        .sorted(Comparator.comparingLong(Testimony::getOpenedMillis).reversed())
        .map(Testimony::getJob)
        .distinct()
        .toList();
  }

  /** Publishes the finding as the one that accounts for those of the jobs. */
  void explainBy(Finding finding, FleetSnapshot snapshot) {
    snapshot.getFindings().add(finding);
    for (Testimony testimony : all) {
      snapshot
          .getExplained()
          .add(new Explained(testimony.getRunId(), testimony.getFindingId(), finding.getId()));
    }
  }

  private long distinct(Function<Testimony, Object> trait) {
    return all.stream().map(trait).distinct().count();
  }
}

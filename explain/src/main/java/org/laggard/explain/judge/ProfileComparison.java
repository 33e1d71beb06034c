package org.laggard.explain.judge;

import java.util.ArrayList;
import java.util.List;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.SizeTable;
import org.laggard.schemas.Units;

/** Sets profiles side by side. They may be of different programs, so none is called slower. */
final class ProfileComparison {
  private ProfileComparison() {}

  static void of(List<Explanation> runs, Draft draft) {
    List<Explanation> profiles =
        runs.stream().filter(run -> run.measurements() instanceof Profile).toList();
    if (profiles.size() < 2) {
      return;
    }
    for (Explanation run : profiles) {
      List<String> figures = figures(run, (Profile) run.measurements());
      if (!figures.isEmpty()) {
        draft.note(run.name() + ": " + String.join(", ", figures) + ".");
      }
    }
    List<Named<SizeTable>> sizes =
        Named.among(runs, Profile.class).stream()
            .filter(run -> run.value().sizes().size() == 1)
            .map(run -> new Named<>(run.name(), run.value().sizes().get(0)))
            .toList();
    if (sizes.size() > 1) {
      compareCostliestSize(sizes, draft);
    }
  }

  private static List<String> figures(Explanation run, Profile profile) {
    List<String> figures = new ArrayList<>();
    if (profile.wallSeconds() != null) {
      figures.add(
          Units.preciseSeconds(profile.wallSeconds())
              + (run.ranks() == null ? "" : " on " + Units.count(run.ranks(), "rank")));
    }
    if (run.mpiPercent() != null) {
      figures.add(Units.precisePercent(run.mpiPercent()) + " in MPI");
    }
    Double balance = run.efficiency() == null ? null : run.efficiency().getLoadBalance();
    if (balance != null) {
      figures.add("load balance " + Units.percent(balance));
    }
    return figures;
  }

  /** APS lists the size with most time first. */
  private static void compareCostliestSize(List<Named<SizeTable>> tables, Draft draft) {
    long bytes = tables.get(0).value().rows().get(0).bytes();
    List<String> each = new ArrayList<>();
    for (Named<SizeTable> table : tables) {
      table.value().rows().stream()
          .filter(row -> row.bytes() == bytes && row.has(Measure.MICROSECONDS))
          .findFirst()
          .ifPresent(row -> each.add(row.result() + " in " + table.name()));
    }
    if (each.size() > 1) {
      draft.note(
          "A transfer of %s takes %s, waiting included.",
          Units.messageSize(bytes), String.join(", ", each));
    }
  }
}

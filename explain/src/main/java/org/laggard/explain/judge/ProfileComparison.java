package org.laggard.explain.judge;

import static org.laggard.explain.judge.Draft.ifKnown;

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
      Double balance = run.efficiency() == null ? null : run.efficiency().getLoadBalance();
      String on = run.ranks() == null ? "" : " on " + Units.count(run.ranks(), "rank");
      String figures =
          ifKnown(", {}" + on, ((Profile) run.measurements()).wallSeconds(), Units::preciseSeconds)
              + (run.mpiPercent() == null
                  ? ""
                  : ", " + Units.precisePercent(run.mpiPercent()) + " in MPI")
              + (balance == null ? "" : ", load balance " + Units.percent(balance));
      draft.noteIf(!figures.isEmpty(), "%s%s.", run.name(), figures.replaceFirst(",", ":"));
    }
    var sizes = Named.onlyTables(Named.among(runs, Profile.class), Profile::sizes);
    if (sizes.size() > 1) {
      compareCostliestSize(sizes, draft);
    }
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
    String times = Units.messageSize(bytes) + " takes " + String.join(", ", each);
    draft.noteIf(each.size() > 1, "A transfer of %s, waiting included.", times);
  }
}

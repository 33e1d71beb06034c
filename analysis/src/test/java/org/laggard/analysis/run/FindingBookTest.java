package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.state.BookEntry;

class FindingBookTest {
  private List<BookEntry> entries = List.of();
  private Set<FindingKind> held = Set.of();

  private static Suspicion straggler(double coreHours, Integer... ranks) {
    return new Suspicion(
        FindingKind.STRAGGLER,
        Severity.WARNING,
        List.of("n1"),
        List.of(ranks),
        "Slow.",
        List.of(),
        "Look.",
        coreHours);
  }

  private List<Finding> at(long nowMillis, boolean runIsOver, Suspicion... suspicions) {
    entries =
        new FindingBook("run", nowMillis, runIsOver, List.of())
            .reconcile(entries, new Runner.Outcome(List.of(suspicions), held, Set.of(), Map.of()));
    return entries.stream().map(BookEntry::getFinding).toList();
  }

  @Test
  void givesTheSameIdWheneverItIsReplayed() {
    String id = at(1, false, straggler(1, 2)).get(0).getId();
    entries = List.of();

    assertThat(at(99, false, straggler(5, 2)).get(0).getId()).isEqualTo(id);
  }

  @Test
  void keepsOneFindingWhileItsCulpritsGrow() {
    String id = at(1, false, straggler(1, 2)).get(0).getId();

    assertThat(at(2, false, straggler(2, 2, 3))).extracting(Finding::getId).containsExactly(id);
  }

  @Test
  void opensAnotherFindingForAnotherCulprit() {
    at(1, false, straggler(1, 2));

    assertThat(at(2, false, straggler(1, 3)))
        .extracting(Finding::getResolvedAt)
        .containsExactly(Instant.ofEpochMilli(2), null);
  }

  @Test
  void reopensAFaultThatComesBackAndAddsUpItsCost() {
    at(1, false, straggler(1, 2));
    at(2, false);
    at(3, false, straggler(0.25, 2));

    List<Finding> findings = at(4, false, straggler(0.5, 2));

    assertThat(findings).extracting(Finding::getCoreHoursLost).containsExactly(1.5);
    assertThat(findings.get(0).getResolvedAt()).isNull();
  }

  @Test
  void keepsAHeldFindingAsItWasUntilTheRunIsOver() {
    List<Finding> opened = at(1, false, straggler(1, 2));
    held = Set.of(FindingKind.STRAGGLER);

    assertThat(at(2, false)).isEqualTo(opened);
    assertThat(at(3, true))
        .extracting(Finding::getResolvedAt)
        .containsExactly(Instant.ofEpochMilli(3));
  }

  @Test
  void leavesNothingOpenOnceTheRunIsOverAndCountsItsCostOnce() {
    at(1, false, straggler(1, 2));
    at(2, true, straggler(2, 2));

    Finding finding = at(3, true, straggler(2, 2)).get(0);

    assertThat(finding.getResolvedAt()).isEqualTo(Instant.ofEpochMilli(2));
    assertThat(finding.getCoreHoursLost()).isEqualTo(2);
  }
}

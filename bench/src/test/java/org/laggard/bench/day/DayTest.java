package org.laggard.bench.day;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.FindingKind;

class DayTest {
  @Test
  void pagesForCostlyStuckJobsAndTheOneSlowHostAlone() {
    var day = new Day(40, 24, 2, 60, Set.of("n3"));

    assertThat(day.kindsByFinding.values())
        .contains(FindingKind.IMBALANCE, FindingKind.SLOW_TRANSFER, FindingKind.CPU_CONTENTION);
    assertThat(day.pages())
        .filteredOn(Day.Page::isForAStuckJob)
        .isNotEmpty()
        .allSatisfy(page -> assertThat(page.finding().getCoreHoursLost()).isGreaterThan(490));
    assertThat(day.pages())
        .filteredOn(page -> !page.isForAStuckJob())
        .singleElement()
        .satisfies(page -> assertThat(page.finding().getHosts()).containsExactly("n3"));
  }
}

package org.laggard.analysis.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;

public final class Verdicts {
  private Verdicts() {}

  /** The job has had one finding in all: an open one of this kind, that blames just these ranks. */
  public static Finding only(SimulatedJob job, FindingKind kind, Integer... ranks) {
    assertThat(job.findings()).extracting(Finding::getKind).containsExactly(kind);
    Finding finding = job.findings().get(0);
    assertThat(finding.getResolvedAt()).isNull();
    assertThat(finding.getRanks()).containsExactlyInAnyOrder(ranks);
    return finding;
  }

  public static void none(SimulatedJob job) {
    assertThat(job.findings()).isEmpty();
  }
}

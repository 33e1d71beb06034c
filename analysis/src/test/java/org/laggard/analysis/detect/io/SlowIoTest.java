package org.laggard.analysis.detect.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.SLOW_IO;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.simulation.SimulatedJob;

class SlowIoTest {
  private final SimulatedJob job = new SimulatedJob(2, 2);

  @BeforeEach
  void writeHealthily() {
    job.bytes = 10_000_000;
    job.all(rank -> rank.writeSeconds = 0.1);
    job.run(10);
  }

  @Test
  void judgesAWriteByItsSlowestRank() {
    job.rank(3).writeSeconds = 0.4;
    job.run(12);
    assertThat(only(job, SLOW_IO, 3).getSummary()).contains("100 MB/s against 400 MB/s");

    job.rank(3).writeSeconds = 0.1;
    job.run(6);
    assertThat(job.open()).isEmpty();
  }

  @Test
  void blamesNoRankWhenAllAreSlowerThanInEarlierRuns() {
    job.restart();
    job.all(rank -> rank.writeSeconds = 0.4);
    job.run(12);
    assertThat(only(job, SLOW_IO).getSummary()).contains("in earlier runs");
  }

  @Test
  void staysQuietOnUnevenRanksWhoseWholeWriteIsNoSlower() {
    job.rank(0).writeSeconds = 0.02;
    job.rank(2).writeSeconds = 0.03;
    job.run(40);
    none(job);
  }

  @Test
  void staysQuietOnSmallerWrites() {
    job.bytes /= 100;
    job.run(40);
    none(job);
  }
}

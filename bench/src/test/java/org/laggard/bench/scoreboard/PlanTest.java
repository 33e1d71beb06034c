package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PlanTest {
  @Test
  void spreadsExactlySoManySlowRanksOverTheChosenApplications() {
    var plan = new Plan(Pattern.compile("lammps|hpcc"));
    plan.addSlowRanks(1, 7);
    assertThat(plan.jobs.values())
        .hasSize(7)
        .filteredOn(job -> job.program == Program.HPCC)
        .hasSize(3);
  }

  @Test
  void fillsTheTimeWithHealthyRunsOfEveryApplication() {
    var plan = new Plan(Pattern.compile(""));
    plan.addHealthy(1, Duration.ofHours(2));
    assertThat(plan.jobs.values().stream().mapToDouble(job -> job.seconds).sum())
        .isBetween(7200.0, 7500.0);
    assertThat(plan.jobs.values()).extracting(job -> job.program).containsAll(Program.REAL);
  }

  @Test
  void drawsNothingWhenNoApplicationIsChosen() {
    var plan = new Plan(Pattern.compile("no such title"));
    plan.addSlowRanks(1, 7);
    assertThat(plan.jobs).isEmpty();
  }
}

package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.hours;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.Parameters;
import org.laggard.schemas.JobReport;
import org.laggard.server.fixtures.WithLedger;

class SearchAndChangesTest extends WithLedger {
  @Test
  void searchTakesAPartOfANameInAnyCaseOrTheRunIdThatListsShow() {
    JobReport wanted = finished("3fa91c02aa");
    wanted.setJob("Climate_100%");
    wanted.getIdentity().setSchedulerJobId("812");
    add(snapshot(1, wanted), snapshot(1, running("b")));

    for (String text : List.of("MATE_1", "100% ", "3fa91c02", "812")) {
      assertThat(runIds(Map.of("search", text))).as(text).containsExactly("3fa91c02aa");
    }
    assertThat(runIds(Map.of("search", "c%"))).isEmpty();
    assertThat(runIds(Map.of("ended", "true"))).containsExactly("3fa91c02aa");
    assertThat(queries.countJobs(Parameters.jobFilter(Map.of("limit", "1")))).isEqualTo(2);
  }

  @Test
  void aReplayDoesNotBringARetiredHostBackButANewHeartbeatDoes() {
    add(heard("n1", NOON));
    ledger.write(batch -> batch.retire("n1", "grace"));

    add(heard("n1", NOON));
    assertThat(queries.nodes()).isEmpty();

    add(heard("n1", NOON.plusSeconds(10)));
    assertThat(queries.nodes()).hasSize(1);
  }

  @Test
  void onlyWhatChangesInTheDrainedListIsRecordedWithWhoDidIt() {
    ledger.write(batch -> batch.setDrained(List.of("n1"), "grace"));
    ledger.write(batch -> batch.setDrained(List.of("n1", "n2"), "cron"));
    ledger.write(batch -> batch.setDrained(List.of(), "ada"));

    assertThat(queries.nodeChanges("n1.cluster"))
        .extracting(change -> change.what() + " " + change.by())
        .containsExactly("RESUMED ada", "DRAINED grace");
  }

  @Test
  void gainsLeaveOutCommunicationAndStandBesideThePeriodBefore() {
    JobReport talkative = finished("a");
    talkative.setApplication("fft");
    talkative.setCoreHours(hours(1, 90, 1));
    JobReport hanging = finished("b");
    hanging.setCoreHours(hours(1, 0, 5));
    JobReport yesterday = finished("c");
    yesterday.setCoreHours(hours(1, 0, 2));
    yesterday.setStartedAt(NOON.minus(Duration.ofDays(1)));
    add(snapshot(1, talkative), snapshot(1, hanging), snapshot(1, yesterday));

    Capacity today = capacity(Map.of("from", "2026-03-10", "limit", "1"));

    assertThat(today.gains())
        .containsExactly(
            new Capacity.Gain("wrf", 5, 6, "stall", 2.0),
            new Capacity.Gain("fft", 1, 92, "stall", null));
    assertThat(today.previous().coreHours().getUsed()).isEqualTo(3);
  }
}

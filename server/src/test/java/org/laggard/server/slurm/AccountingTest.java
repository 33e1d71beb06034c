package org.laggard.server.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Capacity;
import org.laggard.report.content.Verdict;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.server.fixtures.WithLedger;

class AccountingTest extends WithLedger {
  private static final long START = NOON.getEpochSecond() - 3610;
  private static final long END = NOON.getEpochSecond();

  private final List<String> rows = new ArrayList<>();
  private final List<String> asked = new ArrayList<>();
  private Accounting accounting;

  @BeforeEach
  void connect() {
    SlurmTools slurm =
        command -> {
          if (command[0].equals("sinfo")) {
            return "n1 128 2 32\n";
          }
          asked.add(command[1]);
          String delimiter =
              Stream.of(command)
                  .filter(word -> word.startsWith("--delimiter="))
                  .findFirst()
                  .orElseThrow()
                  .substring(12);
          return String.join("\n", rows).replace(";", delimiter);
        };
    accounting = new Accounting(ledger, slurm, clock, 990);
  }

  @Test
  void putsSlurmsAccountInThePlaceOfAForgedOneAndKeepsIt() throws IOException {
    rows.add(job("812", 1000, "RUNNING", "Unknown", "ocean"));
    add(snapshot(1, inJob(running("a"), "812"), "n1"));
    accounting.step();
    accounting.step();
    add(snapshot(2, inJob(running("a"), "812")));

    assertThat(asked).containsExactly("--jobs=812");
    assertThat(report("a").getIdentity().getAccount()).isEqualTo("ocean");
    assertThat(report("a").getAllocation().getCores()).as("256 threads").isEqualTo(128);
    assertThat(capacity(Map.of("by", "account")).groups())
        .extracting(Capacity.Group::name)
        .containsExactly("ocean");
  }

  @Test
  void asksAgainWhenTheRunEndsAndNamesTheNodeThatRanOutOfMemory() throws IOException {
    rows.add(job("812", 1000, "RUNNING", "Unknown", "ocean"));
    add(snapshot(1, inJob(running("a"), "812"), "n1"));
    accounting.step();
    JobReport failed = inJob(finished("a"), "812");
    failed.setState(RunState.FAILED);
    add(snapshot(2, failed));
    rows.set(0, job("812", 1000, "FAILED", END, "ocean"));
    rows.add("812.0;;OUT_OF_MEMORY;%d;%d;2;256;;n7;;ocean".formatted(START, END));
    accounting.step();

    assertThat(Verdict.of(report("a")).sentence())
        .startsWith("Failed: The job ran out of memory on n7.");
  }

  @Test
  void takesTheAccountFromARunThatClaimsAnotherUsersJobOrNone() throws IOException {
    rows.add(job("812", 1000, "RUNNING", "Unknown", "ocean"));
    rows.add(job("813", 1001, "RUNNING", "Unknown", "space\n814|1000|RUNNING"));
    add(snapshot(1, inJob(running("honest"), "812")));
    accounting.step();
    add(
        snapshot(1, inJob(running("thief"), "813")),
        snapshot(1, inJob(running("odd"), "1,2 --all")),
        snapshot(1, running("outside")));
    accounting.step();

    assertThat(asked).containsExactly("--jobs=812", "--jobs=813");
    assertThat(runIds(Map.of("account", "climate"))).isEmpty();
    assertThat(report("thief").getAllocation()).isNull();
  }

  @Test
  void changesNothingWhileSacctHidesOtherUsersJobs() throws IOException {
    add(snapshot(1, inJob(running("a"), "812")));
    accounting.step();

    assertThat(report("a").getIdentity().getAccount()).isEqualTo("climate");
    assertThat(report("a").getAccountChecked()).isFalse();
  }

  @Test
  void tellsTheTriesOfARequeuedJobApart() throws IOException {
    rows.add("812;1000;PREEMPTED;%d;%d;2;256;60;;batch;ocean".formatted(START - 900, START - 30));
    rows.add(job("812", 1000, "COMPLETED", END, "ocean"));
    add(snapshot(1, inJob(finished("a"), "812")));
    accounting.step();

    assertThat(report("a").getAllocation().getState()).isEqualTo("COMPLETED");
  }

  private static String job(String id, int uid, String state, Object end, String account) {
    return "%s;%d;%s;%d;%s;2;256;60;;batch;%s".formatted(id, uid, state, START, end, account);
  }

  private static JobReport inJob(JobReport report, String id) {
    report.getIdentity().setSchedulerJobId(id);
    return report;
  }

  private JobReport report(String runId) {
    return queries.job(runId, 0).orElseThrow().report();
  }
}

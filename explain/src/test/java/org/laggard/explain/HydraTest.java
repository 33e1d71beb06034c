package org.laggard.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.explain.Outputs.explain;
import static org.laggard.explain.Outputs.notes;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.LaunchLog;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostTimeline;

class HydraTest {
  /** The launcher starts n1, n3, n5 and n6; n1 starts n2, and n3 starts n4. */
  private static final String FIRST_LEVEL =
      "$ time mpirun -np 6 -ppn 1 hostname\n"
          + hop("mpiexec@head", 1, 2)
          + hop("mpiexec@head", 3, 2)
          + hop("mpiexec@head", 5, 1)
          + hop("mpiexec@head", 6, 1)
          + hop("bstrap:0:1@n1", 2, 1);

  private static final String LATE_PARENT =
      FIRST_LEVEL + "n5\nn6\nn1\nn2\n" + hop("bstrap:0:3@n3", 4, 1) + "n3\nn4\n";
  private static final String IN_ORDER =
      FIRST_LEVEL + hop("bstrap:0:3@n3", 4, 1) + "n5\nn6\nn1\nn2\nn3\nn4\n";

  private static String hop(String from, int host, int subtree) {
    return "[%s] Launch arguments: /usr/bin/ssh -q -x n%d /mpi/bin/hydra_bstrap_proxy --tree-width 4 --proxy-id %d --subtree-size %d /mpi/bin/hydra_pmi_proxy --abort-signal 9\n"
        .formatted(from, host, host, subtree);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"TAGGED", "COMMAS", "SEMICOLONS"})
  void blamesTheParentThatStartsItsChildLast(Saving saving) {
    Explanation run = explain(saving.apply(LATE_PARENT + "\nreal\t0m30.512s\nuser\t0m0.100s\n"));

    assertThat(run.findings())
        .singleElement()
        .satisfies(
            slow -> {
              assertThat(slow.getKind()).isEqualTo(FindingKind.SLOW_LAUNCH);
              assertThat(slow.getHosts()).containsExactly("n3");
              assertThat(slow.getAdvice()).contains("I_MPI_HYDRA_BRANCH_COUNT=0");
            });
    assertThat(run.ranks()).isEqualTo(6);
    assertThat(run.launch().getTimeline())
        .filteredOn(HostTimeline::getSlow)
        .extracting(HostTimeline::getHost)
        .containsExactly("n4");
  }

  @Test
  void theSameOrderInAQuickLaunchIsChance() {
    assertThat(explain(LATE_PARENT + "real 0m0.8s\n").findings()).isEmpty();
  }

  @Test
  void blamesNobodyWhereTheOrderShowsNothing() {
    assertThat(explain(IN_ORDER + "real 0m30.5s\n").findings())
        .extracting(Finding::getHosts)
        .containsExactly(List.of());
  }

  @Test
  void needsATimeToCallALaunchSlow() {
    assertThat(explain(LATE_PARENT).findings()).isEmpty();
    assertThat(notes(explain(LATE_PARENT))).contains("n3 started n4 only after", "--wall");
    assertThat(explain(LATE_PARENT, new Hints(null, 30.0, null, null)).findings()).hasSize(1);
  }

  @Test
  void anApplicationsTimeIsNotTheLaunchs() {
    Explanation run =
        explain(FIRST_LEVEL.replace("hostname", "./solver") + "converged\nreal 50m0.0s\n");

    assertThat(run.findings()).isEmpty();
    assertThat(notes(run)).contains("the launch's own part is unknown");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "real\t1m1,500s",
        "real 61.50",
        "0.10user 0.20system 1:01.50elapsed 0%CPU",
        "mpirun hostname  0.10s user 0.20s system 0% cpu 1:01.50 total",
        "0.100u 0.200s 1:01.50 0.4%"
      })
  void readsEveryShellsTime(String line) {
    assertThat(((LaunchLog) explain(IN_ORDER + line + "\n").measurements()).realSeconds())
        .isEqualTo(61.5);
  }

  @Test
  void comparesTwoLaunchesInOneFile() {
    Answer answer =
        Outputs.answer(
            Outputs.NO_HINTS, FIRST_LEVEL + "n1\nn2\nreal 0m0.9s\n" + LATE_PARENT + "real 0m30s\n");

    assertThat(String.join("\n", answer.comparisonNotes()))
        .contains("the tree alone is not the cause", "only in the slow launch: n3");
  }

  @Test
  void namesAHostThatCouldNotBeReached() {
    assertThat(
            explain(FIRST_LEVEL + "ssh: connect to host n5 port 22: No route to host\n").findings())
        .extracting(Finding::getHosts)
        .containsExactly(List.of("n5"));
  }

  @Test
  void anApplicationsBadCallIsNoLaunchFault() {
    Explanation run =
        explain(
            """
            [proxy:0:0@n1] PMI response: cmd=response_to_init pmi_version=1 rc=0
            [proxy:0:1@n2] PMI response: cmd=response_to_init pmi_version=1 rc=0
            [0] MPI startup(): libfabric provider: tcp;ofi_rxm
            [0] MPI startup(): Rank    Pid      Node name  Pin cpu
            [0] MPI startup(): 0       501      n1         0
            [0] MPI startup(): 1       733      n2         0
            Abort(5) on node 1 (rank 1 in comm 0): Fatal error in PMPI_Bcast: Invalid communicator, error stack:
            """);

    assertThat(run.ranks()).isEqualTo(2);
    assertThat(run.findings()).isEmpty();
    assertThat(notes(run))
        .contains(
            "n1 (1) and n2 (1)",
            "over TCP",
            "MPI_Bcast: Invalid communicator",
            "no network or launch fault");
  }
}

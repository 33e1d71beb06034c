package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.StackGroup;
import org.laggard.schemas.StackGroups;

class CodeTextTest {
  @Test
  void theGroupsOfAHundredThousandRanksFitAScreenWithTheOddOneFirst() {
    var random = new SplittableRandom(1);
    var ofNodes = new ArrayList<StackGroup>();
    for (int node = 0; node < 800; node++) {
      var ranks = new ArrayList<StackGroup>();
      for (int rank = 125 * node; rank < 125 * (node + 1); rank++) {
        ranks.add(
            rank == 61_234
                ? at(rank, Activity.FILE, 7)
                : at(rank, Activity.MPI, 100 + random.nextInt(5)));
      }
      ofNodes.addAll(StackGroups.reduce(ranks));
    }
    var report = new JobReport();
    report.setState(RunState.RUNNING);
    report.setStacks(StackGroups.reduce(ofNodes));
    var text = new StringWriter();

    Terminal.on(new PrintWriter(text, true)).section(CodeText.stacks(report, false));

    assertThat(report.getStacks().stream().mapToInt(StackGroup::getCount).sum()).isEqualTo(100_000);
    assertThat(text.toString().lines()).hasSizeLessThanOrEqualTo(40);
    assertThat(text.toString())
        .containsSubsequence(
            "rank 61234 on n489, process 61235: waiting for a file", "solver.c:7", "in MPI_Wait");
  }

  private static StackGroup at(int rank, Activity activity, int line) {
    List<CodePlace> frames =
        IntStream.range(0, 8)
            .mapToObj(
                depth ->
                    new CodePlace("level" + depth, "solver.c", line + 1000 * depth, "app", null))
            .toList();
    return new StackGroup(
        1,
        List.of(rank, rank),
        "n" + rank / 125,
        rank + 1,
        activity,
        activity == Activity.MPI ? "MPI_Wait" : null,
        frames,
        0f);
  }
}

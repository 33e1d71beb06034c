package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.report.content.ReportedRuns.healthy;
import static org.laggard.report.content.ReportedRuns.text;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Job;
import org.laggard.schemas.OrdinaryIo;
import org.laggard.schemas.RankPhase;

class FileTextTest {
  private static Job.Rank rank(int rank, OrdinaryIo io) {
    return new Job.Rank(rank, "n1", 50.0, 10.0, 0.0, 0.0, RankPhase.EXITED, 1, null, io);
  }

  @Test
  void saysWhatEachRankWroteAndTakesItsTimeOutOfComputing() {
    var writer = new OrdinaryIo(2000L, 1_300_000_000L, 12.0);
    var report = healthy(2, 60).setOrdinaryIo(writer).build();
    var ranks = List.of(rank(0, new OrdinaryIo(0L, 0L, 0.0)), rank(1, writer));

    assertThat(text(FileText.section(report, ranks)))
        .contains("wrote 1.3 GB and read 2 kB", "1 | n1 | 1.3 GB | 2 kB | 12 s")
        .doesNotContain("0 | n1");
    assertThat(text(RankText.section(report, ranks, 10))).contains("1 | n1 | 38 s | 12 s | 10 s");
  }
}

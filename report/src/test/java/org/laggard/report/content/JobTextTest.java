package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.report.content.ReportedRuns.healthy;
import static org.laggard.report.content.ReportedRuns.rank;
import static org.laggard.report.content.ReportedRuns.text;
import static org.laggard.report.content.ReportedRuns.transfers;
import static org.laggard.schemas.TransferKind.RECEIVE;
import static org.laggard.schemas.TransferKind.SEND;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Job;
import org.laggard.schemas.Completion;
import org.laggard.schemas.FileIo;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostPair;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Locality;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Traffic;
import org.laggard.schemas.TransferRow;

class JobTextTest {
  @Test
  void givesTimePerTransferAndPerRankBeforeASumThatExceedsTheRun() {
    var report =
        healthy(512, 10_800)
            .setTransfers(List.of(transfers(SEND, 589_824, 290_070_590, 220_680, 512).build()));

    assertThat(section("Messages by size", report))
        .startsWith(
            "The most time went to sends of 589,824 B: 761 µs each (775 MB/s), 431 s per rank,"
                + " 4.0% of the run. Summed over all ranks that is 61.3 h");
  }

  @Test
  void keepsEmptyMessagesApartAndSaysHowManyCrossedTheNetwork() {
    var report =
        healthy(4, 60)
            .setNodes(2)
            .setTraffic(new Traffic(3000L, 1000L, List.of(new HostPair("n1", "n2", 8L, 1000L))))
            .setTransfers(
                List.of(
                    transfers(SEND, 0, 5, 0.001, 4).build(),
                    transfers(SEND, 0, 7, 0.001, 4).setLocality(Locality.BETWEEN_NODES).build(),
                    transfers(SEND, 1000, 4, 0.001, 4).build(),
                    transfers(RECEIVE, 1000, 4, 2, 4).build()));

    assertThat(section("Messages by size", report))
        .contains("empty | send | blocking | remote | 7 |")
        .contains("1,000 B | receive | blocking | local | 4 | 500 ms")
        .contains("Of 16 messages sent, 12 carried no data, and 7 of those left their node.");
    assertThat(section("Which nodes talk to which", report))
        .contains("3 kB within nodes and 1 kB between them", "n1 | n2 | 8 | 1 kB | 25%");
  }

  @Test
  void judgesAWriteByItsSlowestRankAndShowsTheGroupsOfRanks() {
    var report = healthy(16, 60).setFileIo(new FileIo(8_000_000_000L, 16, 15, 5.21, 1.7));
    Job.Rank[] ranks =
        IntStream.range(0, 16)
            .mapToObj(i -> rank(i, 50, i < 4 ? 1.7 : 5.06 + i / 100.0, null))
            .toArray(Job.Rank[]::new);

    assertThat(section("File I/O", report, ranks))
        .contains("8 GB through MPI-IO at 1,536 MB/s, going by the slowest: rank 15 took 5.21 s")
        .contains("4 | 1.7 s | 1.7 s | 0, 1, 2 and 3 on n1", "12 | 5.1 s | 5.21 s");
  }

  @Test
  void saysWhatPollingCostsAgainstTransfersOfTheSameSize() {
    var report =
        healthy(4, 60)
            .setTransfers(
                List.of(
                    transfers(RECEIVE, 16_384, 100, 1.2, 4).build(),
                    transfers(RECEIVE, 16_384, 100, 2, 4).setCompletion(Completion.POLL).build()));

    assertThat(section("Messages by how they complete", report))
        .startsWith(
            "Receives of 16,384 B took 20 ms each when polled for, and 12 ms when not:"
                + " 8 ms (67%) more.");
  }

  @Test
  void keepsTheCostliestSizesAndAccountsForTheRest() {
    List<TransferRow> rows =
        IntStream.range(0, 14)
            .mapToObj(i -> transfers(SEND, 1L << i, 1, 4 + 4 * i, 4).build())
            .toList();

    assertThat(section("Messages by size", healthy(4, 600).setTransfers(rows)))
        .contains("\n4 B | send", "Not shown: 2 rows with less time, 3 s per rank in all.")
        .doesNotContain("\n2 B | send");
  }

  @Test
  void showsTheCulpritAndTheExtremesAmongTenThousandRanks() {
    var culprit =
        ReportedRuns.finding(FindingKind.STALL, Severity.CRITICAL, "Stopped.")
            .setRanks(List.of(1234));
    Job.Rank[] ranks =
        IntStream.range(0, 10_000)
            .mapToObj(i -> rank(i, i / 100.0, null, null))
            .toArray(Job.Rank[]::new);

    String shown =
        section("Ranks", healthy(10_000, 100).setFindings(List.of(culprit.build())), ranks);

    assertThat(shown.lines().filter(line -> line.contains("|")).map(line -> line.split(" ", 2)[0]))
        .containsExactly("9999", "9998", "9997", "4999", "1234", "2", "1", "0");
  }

  private static String section(String title, JobReport.Builder report, Job.Rank... ranks) {
    JobText job = new JobText(ReportedRuns.job(report, ranks), List.of(ranks), JobText.USUAL_ROWS);
    return text(
        job.figures().stream().filter(one -> one.title().equals(title)).findAny().orElseThrow());
  }
}

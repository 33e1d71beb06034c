package org.laggard.report.content;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.laggard.report.api.Job;
import org.laggard.schemas.Completion;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Locality;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Software;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Traffic;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferRow;

/** Reports to vary, and their text. */
final class ReportedRuns {
  static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

  private ReportedRuns() {}

  /** Finished, with nine tenths of its time spent computing. */
  static JobReport.Builder healthy(int ranks, double wallSeconds) {
    return JobReport.newBuilder()
        .setRunId("0123456789abcdef")
        .setJob("wrf")
        .setCluster("test")
        .setIdentity(RunIdentity.newBuilder().setRunId("0123456789abcdef").setUid(1000).build())
        .setSoftware(Software.newBuilder().build())
        .setState(RunState.FINISHED)
        .setComplete(true)
        .setRanks(ranks)
        .setCores(ranks)
        .setNodes(1)
        .setStartedAt(START)
        .setUpdatedAt(START.plusSeconds((long) wallSeconds))
        .setWallSeconds(wallSeconds)
        .setStartup(Startup.newBuilder().build())
        .setEfficiency(Efficiency.newBuilder().setParallel(0.9).build())
        .setCoreHours(hours(ranks, 0.9 * wallSeconds, 0.1 * wallSeconds))
        .setTraffic(Traffic.newBuilder().build());
  }

  static CoreHours hours(int cores, double usefulSeconds, double communicationSeconds) {
    return CoreHours.newBuilder()
        .setUsed(cores * (usefulSeconds + communicationSeconds) / 3600)
        .setUseful(cores * usefulSeconds / 3600)
        .setCommunication(cores * communicationSeconds / 3600)
        .build();
  }

  static Finding.Builder finding(FindingKind kind, Severity severity, String summary) {
    return Finding.newBuilder()
        .setId(summary)
        .setKind(kind)
        .setSeverity(severity)
        .setSummary(summary)
        .setAdvice("Look.")
        .setOpenedAt(START);
  }

  /** Blocking transfers within a node, all of one size. */
  static TransferRow.Builder transfers(
      TransferKind kind, long bytesEach, long count, double secondsSummed, int ranks) {
    long classStart = Long.highestOneBit(bytesEach);
    return TransferRow.newBuilder()
        .setKind(kind)
        .setCompletion(Completion.BLOCKING)
        .setLocality(Locality.WITHIN_NODE)
        .setMinBytes(classStart)
        .setMaxBytes(Math.max(0, 2 * classStart - 1))
        .setCount(count)
        .setBytes(count * bytesEach)
        .setMicrosecondsPerTransfer(1e6 * secondsSummed / count)
        .setSecondsPerRank(secondsSummed / ranks)
        .setSecondsSummed(secondsSummed);
  }

  static Job.Rank rank(int rank, double usefulSeconds, Double fileSeconds, String cpus) {
    return new Job.Rank(
        rank,
        "n1",
        usefulSeconds,
        100 - usefulSeconds,
        fileSeconds,
        0.0,
        RankPhase.EXITED,
        1,
        cpus,
        null);
  }

  static Job job(JobReport.Builder report, Job.Rank... ranks) {
    return new Job(report.build(), List.of(ranks), null, List.of("n1"), List.of(), null);
  }

  /** A line for each paragraph and row, with bars between cells. */
  static String text(Section section) {
    return section.blocks().stream()
        .map(block -> block instanceof Table table ? text(table) : ((Block.Paragraph) block).text())
        .collect(Collectors.joining("\n"));
  }

  static String text(Table table) {
    return table.rows().stream()
        .map(row -> row.stream().map(Cell::text).collect(Collectors.joining(" | ")).strip())
        .collect(Collectors.joining("\n"));
  }
}

package org.laggard.alerts.metrics;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.Node;
import org.laggard.schemas.NodeHeard;

/**
 * All that one scrape shows, read at one moment.
 *
 * @param pipelineTime how far the pipeline has got. Hosts are judged by it, so that a pipeline that
 *     lags does not make them look silent.
 * @param running by the partition's label value
 */
public record Readings(
    @Nullable Instant pipelineTime,
    List<Series> counters,
    List<OpenFinding> findings,
    List<Host> hosts,
    Map<String, Running> running) {

  /** A series made later has a higher id. */
  public record Series(long id, Counter counter, List<String> labelValues, double value) {}

  public record OpenFinding(JobFinding about, String jobId) {}

  /** {@code droppedAt} is when its agent last lost a record, or 1970. */
  public record Host(NodeHeard heard, Node.State state, Instant droppedAt) {}

  /** {@code measuredCores} are those of the jobs whose recent efficiency is known. */
  public record Running(int jobs, long ranks, long cores, long measuredCores, double usefulCores) {
    public static final Running NOTHING = new Running(0, 0, 0, 0, 0);

    public Running plus(Running other) {
      return new Running(
          jobs + other.jobs,
          ranks + other.ranks,
          cores + other.cores,
          measuredCores + other.measuredCores,
          usefulCores + other.usefulCores);
    }
  }
}

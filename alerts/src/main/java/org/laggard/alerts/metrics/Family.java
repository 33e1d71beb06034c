package org.laggard.alerts.metrics;

import static io.prometheus.client.Collector.Type.COUNTER;
import static io.prometheus.client.Collector.Type.HISTOGRAM;
import static io.prometheus.client.Collector.Type.SUMMARY;

import io.prometheus.client.Collector;

/** How each of the ledger's counters is presented. */
record Family(String name, Collector.Type type, String help) {
  static Family of(Counter counter) {
    return switch (counter) {
      case CORE_SECONDS -> count(counter, "Core time that runs used, by where it went.");
      case TRANSFER_SECONDS, TRANSFERS ->
          new Family(
              "mpi_transfer_seconds",
              SUMMARY,
              "Time that ranks spent completing transfers, waiting for peers included.");
      case JOB_STARTUP_SECONDS, JOB_STARTUPS ->
          new Family(
              "mpi_job_startup_seconds",
              SUMMARY,
              "From the launcher's start to the end of MPI_Init.");
      case STARTUP_BUCKET, STARTUP_SECONDS, STARTUPS ->
          new Family("mpi_startup_seconds", HISTOGRAM, "Duration of the launch, and of MPI_Init.");
      case RUNS_ENDED -> count(counter, "Runs that ended, by the state they first ended in.");
      case FINDINGS -> count(counter, "Findings raised.");
      case NODE_CORE_SECONDS -> count(counter, "Core time that nodes with an agent had to offer.");
      case NODE_BUSY_CORE_SECONDS -> count(counter, "Core time in which any process ran on them.");
      case DROPPED_RECORDS -> count(counter, "Records that agents lost to a full spool.");
      case REFUSED_FILES -> count(counter, "Probe files that agents would not read.");
      case FAILED_STEPS -> count(counter, "Sampling steps that failed in agents.");
      case RECORDS -> count(counter, "Records that the server has read.");
      case REJECTED_RECORDS -> count(counter, "Records that could not be used.");
    };
  }

  private static Family count(Counter counter, String help) {
    return new Family(counter.seriesName(), COUNTER, help);
  }
}

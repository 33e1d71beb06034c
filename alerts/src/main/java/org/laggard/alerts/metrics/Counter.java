package org.laggard.alerts.metrics;

import java.util.List;
import org.laggard.schemas.codec.RecordJson;

/** The series that only ever grow, and so are kept in the ledger across restarts. */
public enum Counter {
  CORE_SECONDS("mpi_core_seconds_total", "partition", "account", "application", "cause"),
  TRANSFER_SECONDS(
      "mpi_transfer_seconds_sum", "partition", "account", "application", "kind", "message_bytes"),
  TRANSFERS(
      "mpi_transfer_seconds_count", "partition", "account", "application", "kind", "message_bytes"),
  JOB_STARTUP_SECONDS(
      "mpi_job_startup_seconds_sum", "partition", "account", "application", "job_nodes"),
  JOB_STARTUPS("mpi_job_startup_seconds_count", "partition", "account", "application", "job_nodes"),
  STARTUP_BUCKET("mpi_startup_seconds_bucket", "partition", "job_nodes", "phase", "le"),
  STARTUP_SECONDS("mpi_startup_seconds_sum", "partition", "job_nodes", "phase"),
  STARTUPS("mpi_startup_seconds_count", "partition", "job_nodes", "phase"),
  RUNS_ENDED("mpi_runs_ended_total", "partition", "state"),
  FINDINGS("mpi_findings_total", "kind"),
  NODE_CORE_SECONDS("mpi_node_core_seconds_total"),
  NODE_BUSY_CORE_SECONDS("mpi_node_busy_core_seconds_total"),
  DROPPED_RECORDS("laggard_agent_dropped_records_total"),
  REFUSED_FILES("laggard_agent_refused_files_total"),
  FAILED_STEPS("laggard_agent_failed_steps_total"),
  RECORDS("laggard_server_records_total", "topic"),
  REJECTED_RECORDS("laggard_rejected_records_total", "stage");

  /** Who could not use a record. */
  public enum Stage {
    PIPELINE,
    SERVER;

    public String label() {
      return RecordJson.name(this);
    }
  }

  private final String seriesName;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> labelNames;

  Counter(String seriesName, String... labelNames) {
    this.seriesName = seriesName;
    this.labelNames = List.of(labelNames);
  }

  public String seriesName() {
    return seriesName;
  }

  public List<String> labelNames() {
    return labelNames;
  }
}

package org.laggard.report.api;

import java.util.List;
import java.util.Optional;

/** All that can be read from a server. The ledger answers in process, and a client over HTTP. */
public interface Queries {
  /** Rows of {@link Job#perRank} on one page. */
  int RANKS_PER_PAGE = 1024;

  Cluster cluster();

  List<JobSummary> jobs(JobFilter filter);

  /**
   * How many runs match, whatever the filter's offset and limit. It stops at {@link
   * JobFilter#MAX_LIMIT}.
   */
  int countJobs(JobFilter filter);

  /**
   * The latest run that goes by a run id, a scheduler id or a name.
   *
   * @param firstRank where the page of per-rank rows starts
   */
  Optional<Job> job(String reference, int firstRank);

  /** The ranks from {@code firstRank} to {@code lastRank}, folded into at most {@code maxRows}. */
  Optional<HeatMap> heatMap(String reference, int firstRank, int lastRank, int maxRows);

  /** The same user's earlier run of the same application that is most like this one. */
  Optional<JobSummary> lastComparable(String reference);

  /** Worst first. */
  List<JobFinding> openFindings();

  /** Hosts with findings first, then silent ones, then by name. */
  List<Node> nodes();

  Optional<NodeHistory> node(String host);

  /** The latest, newest first. They outlast the host. */
  List<NodeChange> nodeChanges(String host);

  Capacity capacity(CapacityQuery query);
}

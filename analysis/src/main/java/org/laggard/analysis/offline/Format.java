package org.laggard.analysis.offline;

/** The kinds of file that can be explained. */
public enum Format {
  APS("aps", "Intel APS report"),
  HYDRA("hydra", "Hydra or Intel MPI debug log"),
  RANK_TIMES("rank-times", "per-rank timing lines"),
  SIZE_TABLE("size-table", "table of time by message size"),
  OSU("osu", "OSU benchmark"),
  IMB("imb", "Intel MPI Benchmarks"),
  MPIP("mpip", "mpiP report");

  private final String id;
  private final String description;

  Format(String id, String description) {
    this.id = id;
    this.description = description;
  }

  public String id() {
    return id;
  }

  public String description() {
    return description;
  }
}

package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonValue;
import org.laggard.schemas.codec.RecordJson;

/** The kinds of file that can be explained. */
public enum Format {
  APS("Intel APS report"),
  HYDRA("Hydra or Intel MPI debug log"),
  RANK_TIMES("per-rank timing lines"),
  SIZE_TABLE("table of time by message size"),
  OSU("OSU benchmark"),
  IMB("Intel MPI Benchmarks"),
  MPIP("mpiP report");

  private final String description;

  Format(String description) {
    this.description = description;
  }

  @JsonValue
  public String id() {
    return RecordJson.name(this).replace('_', '-');
  }

  public String description() {
    return description;
  }
}

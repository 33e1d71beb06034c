package org.laggard.explain.model;

import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.annotation.EnumNaming;

/** A column of a {@link SizeTable}. */
@EnumNaming(EnumNamingStrategies.LowerCamelCaseStrategy.class)
public enum Measure {
  NODES("Nodes"),
  RANKS("Ranks"),
  BYTES("Bytes"),
  MICROSECONDS("µs each"),
  MIN_MICROSECONDS("Min µs"),
  MAX_MICROSECONDS("Max µs"),
  PURE_MICROSECONDS("Pure µs"),
  COMPUTE_MICROSECONDS("Compute µs"),
  OVERLAP_PERCENT("Overlap %"),
  /** A time printed without a unit. */
  TIME("Time"),
  MEGABYTES_PER_SECOND("MB/s"),
  MESSAGES_PER_SECOND("Messages/s"),
  SECONDS_PER_RANK("s per rank"),
  PERCENT_OF_RUN("% of run"),
  PERCENT_OF_MPI("% of MPI"),
  TRANSFERS("Transfers"),
  SECONDS_SUMMED("s, all ranks");

  private final String heading;

  Measure(String heading) {
    this.heading = heading;
  }

  public String heading() {
    return heading;
  }
}

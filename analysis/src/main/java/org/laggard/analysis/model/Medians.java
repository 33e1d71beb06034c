package org.laggard.analysis.model;

import java.util.Arrays;

/** The middle of some figures. */
public final class Medians {
  private Medians() {}

  /** The lower of two, so that half of the ranks may be slow. 0 of none. Sorts its argument. */
  public static double lower(double[] values) {
    Arrays.sort(values);
    return values.length == 0 ? 0 : values[(values.length - 1) / 2];
  }
}

package org.laggard.analysis.model;

/** The middle of some figures. */
public final class Medians {
  private Medians() {}

  /** The lower of two, so that half of the ranks may be slow. 0 of none. Reorders its argument. */
  public static double lower(double[] values) {
    int middle = (values.length - 1) / 2;
    int low = 0;
    int high = values.length - 1;
    // Hoare's selection, as sorting them all would be a thirtieth of the pipeline's work.
    while (low < high) {
      double pivot = values[middle];
      int left = low;
      int right = high;
      while (left <= right) {
        while (values[left] < pivot) {
          left++;
        }
        while (values[right] > pivot) {
          right--;
        }
        if (left <= right) {
          double held = values[left];
          values[left++] = values[right];
          values[right--] = held;
        }
      }
      low = right < middle ? left : low;
      high = left > middle ? right : high;
    }
    return values.length == 0 ? 0 : values[middle];
  }
}

package org.laggard.analysis.peers;

/** Some time, in seconds of the broker's clock. */
public record Stretch(double from, double to) {
  public double seconds() {
    return to - from;
  }

  public Stretch through(Stretch later) {
    return new Stretch(from, later.to);
  }
}

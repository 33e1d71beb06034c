package org.laggard.analysis.detect;

import org.laggard.schemas.Software;

/** What the manuals of common applications say to do. */
public final class ApplicationAdvice {
  /** What holds the job back. */
  public enum Trouble {
    /** Ranks that do the same kind of work have different amounts of it. */
    UNEVEN_WORK,
    /** Ranks with a part of their own in the job wait for the part that rank 0 belongs to. */
    IDLE_SIDE,
    /** The part that rank 0 belongs to waits for ranks with a part of their own. */
    BUSY_SIDE,
    SERIAL_SECTION,
    TOO_MANY_THREADS
  }

  private ApplicationAdvice() {}

  /** The application's own remedy and then the general one, or the general one alone. */
  public static String of(Software software, Trouble trouble, String general) {
    return general;
  }
}

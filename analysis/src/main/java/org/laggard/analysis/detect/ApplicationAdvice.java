package org.laggard.analysis.detect;

import org.laggard.schemas.Remedies;
import org.laggard.schemas.Remedies.Topic;
import org.laggard.schemas.Software;

/** A finding's advice, led by what the application's manual says in {@link Remedies}. */
public final class ApplicationAdvice {
  /** What holds the job back. */
  public enum Trouble {
    /** Ranks that do the same kind of work have different amounts of it. */
    UNEVEN_WORK(Topic.UNEVEN_WORK),
    /** Ranks with a part of their own in the job wait for the part that rank 0 belongs to. */
    IDLE_SIDE(Topic.IDLE_SIDE),
    /** The part that rank 0 belongs to waits for ranks with a part of their own. */
    BUSY_SIDE(Topic.BUSY_SIDE),
    SERIAL_SECTION(Topic.SERIAL_SECTION),
    TOO_MANY_THREADS(Topic.TOO_MANY_THREADS);

    private final Topic topic;

    Trouble(Topic topic) {
      this.topic = topic;
    }
  }

  private ApplicationAdvice() {}

  /** The application's own remedy and then the general one, or the general one alone. */
  public static String of(Software software, Trouble trouble, String general) {
    return Remedies.of(software, trouble.topic).map(own -> own + " " + general).orElse(general);
  }
}

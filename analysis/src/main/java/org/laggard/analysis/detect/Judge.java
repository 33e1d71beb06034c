package org.laggard.analysis.detect;

import java.util.List;
import java.util.Optional;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Lesson;

/**
 * One detector's look at one run. The {@link Runner} has it vote, rule and describe, in that order.
 */
public abstract class Judge {
  /** What becomes of a subject that has votes, and is not yet part of a finding. */
  public enum Ruling {
    WAIT,
    CONFIRM,
    DISMISS
  }

  /**
   * Longer than most jobs' phases and the time between their checkpoints. What is older no longer
   * counts.
   */
  protected static final long MEMORY_SECONDS = 900;

  protected final Moment moment;
  protected final Votes votes;

  protected Judge(Moment moment, Votes votes) {
    this.moment = moment;
    this.votes = votes;
  }

  /** Votes for or against each subject of its own choice: a rank, a host, or the whole job. */
  protected void vote() {}

  /** Must change nothing, as it may be asked again with a longer time. */
  protected Ruling rule(String subject, double lastingSeconds) {
    return votes.haveLasted(subject, lastingSeconds) ? Ruling.CONFIRM : Ruling.WAIT;
  }

  /**
   * The suspicion that these subjects amount to, with its advice. A judge whose evidence proves a
   * fault by itself casts no votes, and is given no subjects.
   */
  protected abstract Optional<Suspicion> describe(List<String> subjects);

  /** How long ago the symptom of these subjects first showed; 0 if that is not known. */
  protected double secondsSinceOnset(List<String> subjects) {
    return subjects.stream().mapToDouble(votes::seconds).max().orElse(0);
  }

  /**
   * Whether the open finding must stay as it is, because this look cannot tell what became of it.
   */
  protected boolean holds(Finding open) {
    return false;
  }

  /** Whether an open finding has proved to be none, and is to leave no record. */
  protected boolean disproves() {
    return false;
  }

  /** What later runs are compared with. Asked by itself, once the run has finished. */
  protected List<Lesson> lessons() {
    return List.of();
  }
}

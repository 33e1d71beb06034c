package org.laggard.bench.scoreboard;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/**
 * A job that was run: what was planted in it, and what was said of it. Instants are wall-clock.
 *
 * @param expected null for a healthy job or a look-alike
 * @param words a regular expression that the ending's words must hold
 * @param onBadNode the host that it should blame is slow in other users' jobs too
 * @param liftMillis null when the fault stayed to the end
 * @param timers null for a program that has none, or that was killed
 */
record Trial(
    String job,
    String title,
    List<String> options,
    @Nullable FindingKind expected,
    List<Integer> ranks,
    List<String> hosts,
    @Nullable String words,
    boolean onBadNode,
    long onsetMillis,
    @Nullable Long liftMillis,
    long endMillis,
    @Nullable Timers timers,
    List<Sighting> verdicts,
    @Nullable Ending ending) {

  Trial judged(List<Sighting> otherVerdicts, @Nullable Ending otherEnding) {
    return new Trial(
        job,
        title,
        options,
        expected,
        ranks,
        hosts,
        words,
        onBadNode,
        onsetMillis,
        liftMillis,
        endMillis,
        timers,
        otherVerdicts,
        otherEnding);
  }

  /** The part of its name that tells its seed. */
  String round() {
    return job.replaceFirst("-\\d+$", "");
  }

  /** Titles end in "real", "field" or "sleeping". */
  boolean belongsTo(String family) {
    return title.endsWith(", " + family);
  }
}

package org.laggard.bench.scoreboard;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/**
 * A job that was run: what was planted in it, and what was said of it. Instants are wall-clock.
 *
 * @param expected null for a healthy job or a look-alike
 * @param liftMillis null when the fault stayed to the end
 */
record Trial(
    String job,
    String title,
    List<String> options,
    @Nullable FindingKind expected,
    List<Integer> ranks,
    List<String> hosts,
    long onsetMillis,
    @Nullable Long liftMillis,
    long endMillis,
    List<Sighting> verdicts) {

  Trial judged(List<Sighting> others) {
    return new Trial(
        job, title, options, expected, ranks, hosts, onsetMillis, liftMillis, endMillis, others);
  }
}

package org.laggard.analysis.detect.io;

import java.util.List;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** Puts slow ordinary I/O into words. */
final class OrdinaryIoText {
  private OrdinaryIoText() {}

  static Suspicion blame(FileCall kind, SlowSpells slow, Culprits culprits, double coreHoursLost) {
    String comparedWith =
        switch (slow.getNorm()) {
          case BEFORE -> "before";
          case EARLIER_RUNS -> "in earlier runs";
          case OTHER_RANKS -> "for the other ranks";
        };
    FileWork work = slow.getWork();
    String summary;
    Evidence evidence;
    if (kind == FileCall.SYNC) {
      double each = work.getSeconds() / work.getCalls();
      double expected = slow.getExpectedSeconds() / work.getCalls();
      summary =
          "%s %s to open, sync or close a file, against %s %s."
              .formatted(
                  culprits.isEmpty() ? "The slowest rank takes" : culprits.with("takes", "take"),
                  Units.seconds(each),
                  Units.seconds(expected),
                  comparedWith);
      evidence = new Evidence("time to open, sync or close", each, expected, "s", comparedWith);
    } else {
      String verb = kind == FileCall.READ ? "read" : "write";
      double rate = work.getBytes() / work.getSeconds() / 1e6;
      double expected = work.getBytes() / slow.getExpectedSeconds() / 1e6;
      summary =
          "%s files at %s MB/s, against %s MB/s %s."
              .formatted(
                  culprits.isEmpty()
                      ? "The slowest rank " + verb + "s"
                      : culprits.with(verb + "s", verb),
                  Units.number(rate),
                  Units.number(expected),
                  comparedWith);
      evidence =
          new Evidence("throughput by the slowest rank", rate, expected, "MB/s", comparedWith);
    }
    return culprits
        .blame(
            FindingKind.SLOW_IO,
            Severity.WARNING,
            summary,
            List.of(evidence),
            IoAdvice.slowStorage(!culprits.isEmpty()),
            coreHoursLost)
        .conclusive(true);
  }
}

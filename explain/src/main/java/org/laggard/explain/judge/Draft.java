package org.laggard.explain.judge;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.FindingIds;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Measurements;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Units;

/** An explanation while it is being written. */
final class Draft {
  private final String name;
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<Finding> findings = new ArrayList<>();
  private @Nullable Integer ranks;
  private @Nullable Double mpiPercent;
  private @Nullable Efficiency efficiency;
  private @Nullable Startup launch;

  Draft(String name) {
    this.name = name;
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  @FormatMethod
  void note(String format, Object... figures) {
    note(format.formatted(figures));
  }

  /** Raises a finding for which a file can name no culprit. */
  void raise(
      FindingKind kind, Severity severity, String summary, Evidence evidence, String advice) {
    raise(kind, severity, List.of(), List.of(), summary, evidence, advice);
  }

  /** A file has no clock, so its findings have no cost, and are never opened or resolved. */
  void raise(
      FindingKind kind,
      Severity severity,
      List<String> hosts,
      List<Integer> culprits,
      String summary,
      Evidence evidence,
      String advice) {
    String id = FindingIds.of(name + "\n" + findings.size(), kind, hosts, culprits);
    findings.add(
        new Finding(
            id,
            kind,
            severity,
            hosts,
            culprits,
            summary,
            List.of(evidence),
            List.of(),
            advice,
            null,
            null,
            null,
            null));
  }

  /** Settles the number of ranks: the file's word goes before the user's. */
  @Nullable Integer ranks(@Nullable Integer inFile, Hints hints) {
    if (inFile != null && hints.ranks() != null && !inFile.equals(hints.ranks())) {
      note("The file says %s, so `--ranks` was not used.", Units.count(inFile, "rank"));
    }
    ranks = inFile != null ? inFile : hints.ranks();
    return ranks;
  }

  void mpiPercent(@Nullable Double percent) {
    mpiPercent = percent;
  }

  void efficiency(Efficiency ofRun) {
    efficiency = ofRun;
  }

  void launch(Startup tree) {
    launch = tree;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }

  Explanation finish(Format format, Measurements measurements) {
    return new Explanation(
        name, format, ranks, mpiPercent, efficiency, measurements, launch, notes(), findings());
  }
}

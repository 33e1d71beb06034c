package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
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
  final Set<String> notes = new LinkedHashSet<>();
  final List<Finding> findings = new ArrayList<>();
  @Nullable Double mpiPercent;
  @Nullable Efficiency efficiency;
  @Nullable Startup launch;
  private final String name;
  private @Nullable Integer ranks;

  Draft(String name) {
    this.name = name;
  }

  /** The figure in its place in the text; nothing if it is unknown. */
  static String ifKnown(String text, double figure, DoubleFunction<String> format) {
    return Double.isFinite(figure) ? text.replace("{}", format.apply(figure)) : "";
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  @FormatMethod
  void note(String format, Object... figures) {
    note(format.formatted(figures));
  }

  @FormatMethod
  void noteIf(boolean holds, String format, Object... figures) {
    if (holds) {
      note(format, figures);
    }
  }

  /** A file has no clock, so its findings have no cost, and are never opened or resolved. */
  Finding raise(
      FindingKind kind, Severity severity, String summary, Evidence evidence, String advice) {
    var finding = Finding.newBuilder().setId("").setKind(kind).setSeverity(severity);
    findings.add(
        finding.setSummary(summary).setEvidence(List.of(evidence)).setAdvice(advice).build());
    return findings.get(findings.size() - 1);
  }

  Finding imbalance(Severity severity, String summary, Evidence evidence) {
    return raise(FindingKind.IMBALANCE, severity, summary, evidence, ImbalanceDetector.ADVICE);
  }

  /** Settles the number of ranks: the file's word goes before the user's. */
  @Nullable Integer ranks(@Nullable Integer inFile, Hints hints) {
    boolean overruled = inFile != null && hints.ranks() != null && !inFile.equals(hints.ranks());
    String said = Units.count(requireNonNullElse(inFile, 0), "rank");
    noteIf(overruled, "The file says %s, so `--ranks` was not used.", said);
    ranks = inFile != null ? inFile : hints.ranks();
    return ranks;
  }

  Explanation finish(Format format, Measurements measurements) {
    for (int i = 0; i < findings.size(); i++) {
      Finding one = findings.get(i);
      one.setId(FindingIds.of(name + "\n" + i, one.getKind(), one.getHosts(), one.getRanks()));
    }
    var all = new ArrayList<>(notes);
    return new Explanation(
        name, format, ranks, mpiPercent, efficiency, measurements, launch, all, findings);
  }
}

package org.laggard.report.content;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.RecordJson;
import org.laggard.schemas.Units;

/** The words around a finding's own summary and advice. */
public record FindingText(Finding finding) {
  /** Open before resolved, then by severity, then by cost. */
  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(FindingText::isOpen)
          .thenComparing(Finding::getSeverity)
          .thenComparing(finding -> Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0))
          .reversed();

  public static boolean isOpen(Finding finding) {
    return finding.getResolvedAt() == null;
  }

  /** "straggler (warning)", with the kind spelled as in alerts and filters. */
  public String label() {
    return RecordJson.name(finding.getKind()) + " (" + RecordJson.name(finding.getSeverity()) + ")";
  }

  public String headline() {
    return label() + ": " + finding.getSummary();
  }

  public Tone tone() {
    return Tone.of(finding.getSeverity());
  }

  /** Evidence, place, time, cost and advice, as labelled lines; those not known are left out. */
  public Table details() {
    Table details = new Table().text("").prose("");
    String label = "Evidence";
    for (Evidence evidence : finding.getEvidence()) {
      details.row(label, describe(evidence));
      label = "";
    }
    culprits().ifPresent(culprits -> details.row("Culprit", culprits));
    when().ifPresent(when -> details.row("When", when));
    Double lost = finding.getCoreHoursLost();
    if (lost != null && lost > 0) {
      details.row("Cost", Figures.coreTime(lost));
    }
    if (!finding.getAdvice().isBlank()) {
      details.row("Try", finding.getAdvice());
    }
    return details;
  }

  private Optional<Cell> culprits() {
    List<String> hosts = finding.getHosts();
    List<Integer> ranks = finding.getRanks();
    List<String> parts = new ArrayList<>();
    if (!ranks.isEmpty()) {
      parts.add((ranks.size() == 1 ? "rank " : "ranks ") + Units.list(ranks));
    }
    if (!hosts.isEmpty()) {
      parts.add(Units.list(hosts));
    }
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    Cell culprits = Cell.of(String.join(" on ", parts));
    return Optional.of(hosts.size() == 1 ? culprits.linked(Links.node(hosts.get(0))) : culprits);
  }

  private Optional<String> when() {
    Instant opened = finding.getOpenedAt();
    Instant resolved = finding.getResolvedAt();
    if (opened == null) {
      return Optional.empty();
    }
    return Optional.of(
        resolved == null
            ? "open since " + Figures.moment(opened)
            : "raised %s, closed %s later"
                .formatted(Figures.moment(opened), Figures.between(opened, resolved)));
  }

  private static String describe(Evidence evidence) {
    String measured = evidence.getName() + ": " + amount(evidence.getValue(), evidence.getUnit());
    Double expected = evidence.getExpected();
    return expected == null
        ? measured
        : measured + " (expected " + amount(expected, evidence.getUnit()) + ")";
  }

  private static String amount(double value, String unit) {
    return switch (unit) {
      case "s" -> Units.seconds(value);
      case "B", "bytes" -> Units.bytes(value);
      case "s/s" -> Units.percent(value) + " of the time";
      case "", "%" -> Units.number(value) + unit;
      default -> Units.number(value) + " " + unit;
    };
  }
}

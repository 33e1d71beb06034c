package org.laggard.report.content;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Units;
import org.laggard.schemas.codec.RecordJson;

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
    return label() + ": " + summary();
  }

  /** In the past tense once it is over. */
  public String summary() {
    return isOpen(finding) ? finding.getSummary() : PastTense.of(finding.getSummary());
  }

  public Tone tone() {
    return Tone.of(finding.getSeverity());
  }

  /** Evidence, place, time, cost and advice, as labelled lines; those not known are left out. */
  public Table details() {
    Table details = Table.facts();
    for (Evidence evidence : finding.getEvidence()) {
      details.row(details.rows().isEmpty() ? "Evidence" : "", describe(evidence));
    }
    for (int i = 0; i < finding.getCode().size(); i++) {
      CodeShare function = finding.getCode().get(i);
      details.row(
          i == 0 ? "Code" : "",
          finding.getKind() == FindingKind.STALL
              ? CodePlaces.text(CodePlaces.of(function))
              : CodeText.excess(function));
    }
    Double lost = finding.getCoreHoursLost();
    return details
        .fact("Culprit", culprits())
        .fact("When", when())
        .fact("Cost", lost != null && lost > 0 ? Units.coreTime(lost) : null)
        .fact("Try", finding.getAdvice());
  }

  private Cell culprits() {
    List<String> hosts = finding.getHosts();
    String ranks = finding.getRanks().isEmpty() ? "" : Units.ranks(finding.getRanks());
    if (!finding.getSwitches().isEmpty()) {
      return Cell.of("switch " + String.join(" or ", finding.getSwitches()));
    }
    Cell culprits =
        Cell.of(ranks + (ranks.isEmpty() || hosts.isEmpty() ? "" : " on ") + Units.list(hosts));
    return hosts.size() == 1 ? culprits.linked(Links.node(hosts.get(0))) : culprits;
  }

  private String when() {
    Instant began = finding.getBeganAt();
    Instant opened = finding.getOpenedAt();
    Instant resolved = finding.getResolvedAt();
    if (opened == null) {
      return "";
    }
    String start =
        began == null
            ? "raised " + Wording.moment(opened)
            : "began about %s, raised after %s"
                .formatted(Wording.moment(began), between(began, opened));
    return start
        + (resolved == null ? ", still open" : ", closed " + between(opened, resolved) + " later");
  }

  private static String between(Instant earlier, Instant later) {
    return Units.seconds((double) Math.max(0, later.getEpochSecond() - earlier.getEpochSecond()));
  }

  private static String describe(Evidence evidence) {
    String measured = evidence.getName() + ": " + amount(evidence.getValue(), evidence.getUnit());
    Double expected = evidence.getExpected();
    if (expected == null) {
      return measured;
    }
    String unit = evidence.getUnit();
    String other = unit.equals("s/s") ? Units.percent(expected) : amount(expected, unit);
    return evidence.getComparedWith() == null
        ? "%s (expected %s)".formatted(measured, other)
        : "%s, against %s %s".formatted(measured, other, evidence.getComparedWith());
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

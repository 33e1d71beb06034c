package org.laggard.analysis.run;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.code.Location;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.model.FindingIds;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.state.BookEntry;
import org.laggard.schemas.state.NodeDigest;

/**
 * Keeps a run's findings in step with what the runner lets through. A fault that comes back is the
 * same finding, opened again. Findings are replaced and never altered, as snapshots share them.
 */
final class FindingBook {
  private static final int MAX_FINDINGS = 50;

  // With these, a snapshot of the most findings still fits one Kafka message.
  private static final int MAX_HOSTS = 512;
  private static final int MAX_RANKS = 2048;

  private final String runId;
  private final Instant now;
  private final boolean runIsOver;
  private final List<NodeDigest> nodes;

  FindingBook(String runId, long nowMillis, boolean runIsOver, List<NodeDigest> nodes) {
    this.nodes = nodes;
    this.runId = runId;
    this.now = Instant.ofEpochMilli(nowMillis);
    this.runIsOver = runIsOver;
  }

  /** Once the run is over, whatever is suspected goes on record as resolved. */
  List<BookEntry> reconcile(List<BookEntry> before, Runner.Outcome outcome) {
    var unmatched = new ArrayList<>(before);
    var after = new ArrayList<BookEntry>();
    for (Suspicion suspicion : outcome.suspicions()) {
      String id = FindingIds.of(runId, suspicion.kind(), suspicion.hosts(), suspicion.ranks());
      if (after.stream().anyMatch(entry -> entry.getFinding().getId().equals(id))) {
        continue;
      }
      Optional<BookEntry> known = find(unmatched, suspicion, id);
      known.ifPresent(unmatched::remove);
      after.add(
          known
              .map(entry -> renew(entry, suspicion))
              .orElseGet(
                  () ->
                      open(
                          id,
                          suspicion,
                          outcome.secondsSinceOnset().getOrDefault(suspicion.kind(), 0.0))));
    }
    unmatched.removeIf(entry -> outcome.disproved().contains(entry.getFinding().getKind()));
    for (BookEntry entry : unmatched) {
      boolean held = !runIsOver && outcome.held().contains(entry.getFinding().getKind());
      after.add(held ? entry : resolve(entry));
    }
    return after.stream()
        .limit(MAX_FINDINGS)
        .sorted(
            Comparator.comparing((BookEntry entry) -> entry.getFinding().getOpenedAt())
                .thenComparing(entry -> entry.getFinding().getId()))
        .toList();
  }

  private static Optional<BookEntry> find(List<BookEntry> entries, Suspicion suspicion, String id) {
    return entries.stream()
        .filter(entry -> entry.getFinding().getId().equals(id))
        .findFirst()
        .or(
            () ->
                entries.stream()
                    .filter(entry -> isSameFault(entry.getFinding(), suspicion))
                    .min(Comparator.comparing(entry -> !isOpen(entry.getFinding()))));
  }

  private static boolean isSameFault(Finding finding, Suspicion suspicion) {
    if (finding.getKind() != suspicion.kind()) {
      return false;
    }
    if (isAboutStartup(finding.getKind())) {
      return true; // A run starts only once.
    }
    if (!finding.getRanks().isEmpty() && !suspicion.ranks().isEmpty()) {
      return !Collections.disjoint(new HashSet<>(finding.getRanks()), suspicion.ranks());
    }
    if (!finding.getHosts().isEmpty() && !suspicion.hosts().isEmpty()) {
      return !Collections.disjoint(finding.getHosts(), suspicion.hosts());
    }
    return isOpen(finding); // Its culprit has just come to light, or been lost from view.
  }

  private static boolean isAboutStartup(FindingKind kind) {
    return kind == FindingKind.SLOW_LAUNCH || kind == FindingKind.SLOW_INIT;
  }

  private static boolean isOpen(Finding finding) {
    return finding.getResolvedAt() == null;
  }

  private BookEntry open(String id, Suspicion suspicion, double secondsSinceOnset) {
    Instant began =
        secondsSinceOnset > 0 ? now.minusMillis(Math.round(1000 * secondsSinceOnset)) : null;
    return entry(id, suspicion, began, now, runIsOver ? now : null, 0, List.of());
  }

  private BookEntry renew(BookEntry entry, Suspicion suspicion) {
    Finding finding = entry.getFinding();
    Double cost = finding.getCoreHoursLost();
    boolean newSpell = !isOpen(finding) && !runIsOver && !isAboutStartup(finding.getKind());
    return entry(
        finding.getId(),
        suspicion,
        finding.getBeganAt(),
        finding.getOpenedAt(),
        runIsOver ? resolve(entry).getFinding().getResolvedAt() : null,
        newSpell && cost != null ? cost : entry.getEarlierCoreHours(),
        newSpell ? List.of() : finding.getCode());
  }

  private BookEntry resolve(BookEntry entry) {
    if (!isOpen(entry.getFinding())) {
      return entry;
    }
    Finding resolved = Finding.newBuilder(entry.getFinding()).setResolvedAt(now).build();
    return new BookEntry(resolved, entry.getEarlierCoreHours(), entry.getAgainstHosts());
  }

  private BookEntry entry(
      String id,
      Suspicion suspicion,
      @Nullable Instant beganAt,
      @Nullable Instant openedAt,
      @Nullable Instant resolvedAt,
      double earlierCoreHours,
      List<CodeShare> earlierCode) {
    Location location = Location.of(suspicion, nodes, earlierCode);
    Double cost = suspicion.coreHoursLost();
    var finding =
        new Finding(
            id,
            suspicion.kind(),
            suspicion.severity(),
            suspicion.hosts().stream().limit(MAX_HOSTS).toList(),
            suspicion.ranks().stream().limit(MAX_RANKS).toList(),
            location.summary(),
            suspicion.evidence(),
            location.code(),
            location.advice(),
            cost == null ? null : Double.valueOf(earlierCoreHours + cost),
            beganAt,
            openedAt,
            resolvedAt,
            suspicion.switches());
    return new BookEntry(finding, earlierCoreHours, suspicion.againstHosts());
  }
}

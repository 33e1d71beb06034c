package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Units;

/**
 * Who started whom in a launch. Slow edges and the way to them are always shown; of their
 * unremarkable siblings only the latest few are, and the rest are folded into one line.
 */
public final class LaunchTree {
  private static final int SIBLINGS_SHOWN = 4;

  /**
   * One line of the drawing.
   *
   * @param branch the lines that draw its place in the tree
   * @param host null for a line that stands for several
   */
  public record Line(String branch, String name, @Nullable HostTimeline host, String remark) {
    public Tone tone() {
      return remark.isEmpty() ? Tone.PLAIN : Tone.WARNING;
    }
  }

  private final Map<String, HostTimeline> hosts = new LinkedHashMap<>();
  private final Map<String, List<HostTimeline>> children = new HashMap<>();
  private final Set<String> missing;
  private final Set<String> remarkable = new HashSet<>();
  private final List<Line> lines = new ArrayList<>();

  public LaunchTree(Startup startup) {
    missing = new HashSet<>(startup.getMissingHosts());
    startup.getTimeline().forEach(host -> hosts.putIfAbsent(host.getHost(), host));
    List<HostTimeline> roots = new ArrayList<>();
    for (HostTimeline host : hosts.values()) {
      HostTimeline parent = parentOf(host);
      if (parent == null) {
        roots.add(host);
      } else {
        children.computeIfAbsent(parent.getHost(), unused -> new ArrayList<>()).add(host);
      }
      if (host.getSlow() || missing.contains(host.getHost())) {
        markWayTo(host);
      }
    }
    addSiblings(roots, null);
  }

  public List<Line> lines() {
    return lines;
  }

  /** With a column for each step that was timed on some host. */
  public Table table() {
    Map<String, Function<HostTimeline, @Nullable Double>> steps = new LinkedHashMap<>();
    steps.put("Called", HostTimeline::getHopStartedSeconds);
    steps.put("Reached", HostTimeline::getArrivedSeconds);
    steps.put("Started", HostTimeline::getProcessStartedSeconds);
    steps.put("Into Init", HostTimeline::getInitEnteredSeconds);
    steps.put("Out of Init", HostTimeline::getInitLeftSeconds);
    steps.values().removeIf(step -> hosts.values().stream().map(step).allMatch(Objects::isNull));

    Table table = new Table().text("Host").number(steps.keySet().toArray(String[]::new)).prose("");
    for (Line line : lines) {
      HostTimeline host = line.host();
      List<Object> row = new ArrayList<>();
      row.add(Cell.of(line.branch() + line.name()).toned(line.tone()));
      steps.values().forEach(step -> row.add(host == null ? "" : Cell.seconds(step.apply(host))));
      row.add(Cell.of(line.remark().isEmpty() ? "" : "<- " + line.remark()).toned(line.tone()));
      table.row(row.toArray());
    }
    return table;
  }

  private @Nullable HostTimeline parentOf(HostTimeline host) {
    return host.getHost().equals(host.getParent()) ? null : hosts.get(host.getParent());
  }

  private void markWayTo(HostTimeline host) {
    HostTimeline step = host;
    while (step != null && remarkable.add(step.getHost())) {
      step = parentOf(step);
    }
  }

  /** The trunk is what is drawn left of these hosts' own branches; roots have none. */
  private void addSiblings(List<HostTimeline> siblings, @Nullable String trunk) {
    List<HostTimeline> folded = toFold(siblings);
    Set<String> foldedNames = new HashSet<>(folded.stream().map(HostTimeline::getHost).toList());
    List<HostTimeline> shown =
        siblings.stream().filter(host -> !foldedNames.contains(host.getHost())).toList();
    for (int i = 0; i < shown.size(); i++) {
      HostTimeline host = shown.get(i);
      boolean last = folded.isEmpty() && i == shown.size() - 1;
      String branch = trunk == null ? "" : trunk + (last ? "└─ " : "├─ ");
      lines.add(new Line(branch, host.getHost(), host, remark(host)));
      addSiblings(childrenOf(host), trunk == null ? "" : trunk + (last ? "   " : "│  "));
    }
    if (!folded.isEmpty()) {
      String name = Units.count(folded.stream().mapToLong(this::size).sum(), "other host");
      lines.add(new Line(trunk == null ? "" : trunk + "└─ ", name, null, ""));
    }
  }

  private List<HostTimeline> toFold(List<HostTimeline> siblings) {
    List<HostTimeline> folded =
        siblings.stream()
            .filter(host -> !remarkable.contains(host.getHost()))
            .sorted(Comparator.comparingDouble(this::lateness).reversed())
            .skip(SIBLINGS_SHOWN)
            .toList();
    return folded.size() > 1 ? folded : List.of();
  }

  /** When the last process under a host started; one that has not started is the latest. */
  private double lateness(HostTimeline host) {
    double own = Objects.requireNonNullElse(host.getProcessStartedSeconds(), Double.MAX_VALUE);
    return childrenOf(host).stream().mapToDouble(this::lateness).reduce(own, Math::max);
  }

  private long size(HostTimeline host) {
    return 1 + childrenOf(host).stream().mapToLong(this::size).sum();
  }

  private List<HostTimeline> childrenOf(HostTimeline host) {
    return children.getOrDefault(host.getHost(), List.of());
  }

  private String remark(HostTimeline host) {
    String from = host.getParent() == null ? "" : " from " + host.getParent();
    if (missing.contains(host.getHost())) {
      return "not arrived" + from;
    }
    return host.getSlow() ? "slow" + (from.isEmpty() ? "" : " edge" + from) : "";
  }
}

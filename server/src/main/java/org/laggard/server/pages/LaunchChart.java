package org.laggard.server.pages;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.report.content.LaunchTree;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Units;

/** The launch tree with a bar for each host, divided into the steps of its start. */
public final class LaunchChart {
  public enum Step {
    WAITING("waiting for its parent"),
    HOP("remote shell"),
    SPAWN("starting processes"),
    LOADING("before MPI_Init"),
    INIT("in MPI_Init"),
    MISSING("not arrived");

    private final String label;

    Step(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }

    /** Null where this host has not got so far, or the step was not timed. */
    private @Nullable Double endSeconds(HostTimeline host) {
      return switch (this) {
        case WAITING -> host.getHopStartedSeconds();
        case HOP -> host.getArrivedSeconds();
        case SPAWN -> host.getProcessStartedSeconds();
        case LOADING -> host.getInitEnteredSeconds();
        case INIT -> host.getInitLeftSeconds();
        case MISSING -> null;
      };
    }
  }

  public record Span(Step step, double fromSeconds, double toSeconds) {
    public String description() {
      return step.label + ": " + Units.seconds(toSeconds - fromSeconds);
    }
  }

  private final List<LaunchTree.Line> lines;
  private final Map<String, List<Span>> spans = new HashMap<>();

  LaunchChart(JobReport report) {
    lines = new LaunchTree(report.getStartup()).lines();
    List<HostTimeline> timeline = report.getStartup().getTimeline();
    Map<String, Double> arrivals = new HashMap<>();
    for (HostTimeline host : timeline) {
      arrivals.put(host.getHost(), Objects.requireNonNullElse(host.getArrivedSeconds(), 0.0));
    }
    for (HostTimeline host : timeline) {
      boolean missing = report.getStartup().getMissingHosts().contains(host.getHost());
      double from = arrivals.getOrDefault(host.getParent(), 0.0);
      spans.put(host.getHost(), spans(host, from, missing ? report.getWallSeconds() : 0));
    }
  }

  public List<LaunchTree.Line> lines() {
    return lines;
  }

  public List<Span> spans(LaunchTree.Line line) {
    return line.host() == null ? List.of() : spans.getOrDefault(line.name(), List.of());
  }

  /** Those that occur, for the legend. */
  public List<Step> steps() {
    return spans.values().stream()
        .flatMap(List::stream)
        .map(Span::step)
        .distinct()
        .sorted()
        .toList();
  }

  public double lengthSeconds() {
    return spans.values().stream()
        .flatMap(List::stream)
        .mapToDouble(Span::toSeconds)
        .max()
        .orElse(0);
  }

  public String end(LaunchTree.Line line) {
    List<Span> own = spans(line);
    return own.isEmpty() ? "" : Units.seconds(own.get(own.size() - 1).toSeconds());
  }

  private static List<Span> spans(HostTimeline host, double fromSeconds, double missingUntil) {
    List<Span> spans = new ArrayList<>();
    double reached = fromSeconds;
    for (Step step : Step.values()) {
      Double end = step == Step.MISSING ? Double.valueOf(missingUntil) : step.endSeconds(host);
      if (end != null && end > reached) {
        spans.add(new Span(step, reached, end));
        reached = end;
      }
    }
    return spans;
  }
}

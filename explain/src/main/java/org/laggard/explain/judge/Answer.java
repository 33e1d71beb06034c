package org.laggard.explain.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.LaunchLog;
import org.laggard.explain.model.Measurements;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.RankTimes;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.Source;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

/** Each run's explanation, and what comparing the runs of a kind adds. */
public record Answer(
    List<Explanation> runs, List<String> comparisonNotes, List<Finding> comparisonFindings) {

  private static final String AFTER_A_FAILURE =
      "Trust none of its times until it runs clean. Try one node, another transport and another MPI library, to see which part is at fault.";

  public static Answer of(List<Source> sources, Hints hints) {
    List<Explanation> runs = new ArrayList<>();
    for (Source source : sources) {
      for (int i = 0; i < source.readings().size(); i++) {
        runs.add(explain(nameOfRun(source, i), source.readings().get(i), hints));
      }
    }
    Draft comparison = new Draft("comparison");
    new CurveComparison(comparison).ofRuns(Named.among(runs, Benchmark.class));
    ProfileComparison.of(runs, comparison);
    new RankTimesComparison(hints, comparison).of(Named.among(runs, RankTimes.class));
    new LaunchComparison(comparison).of(Named.among(runs, LaunchLog.class));
    if (runs.size() == 1) {
      runs.get(0).notes().addAll(0, comparison.notes);
      runs.get(0).findings().addAll(comparison.findings);
      return new Answer(runs, List.of(), List.of());
    }
    return new Answer(runs, List.copyOf(comparison.notes), comparison.findings);
  }

  public List<Finding> findings() {
    return Stream.concat(
            runs.stream().flatMap(run -> run.findings().stream()), comparisonFindings.stream())
        .toList();
  }

  private static String nameOfRun(Source source, int index) {
    Format format = source.readings().get(index).format();
    long alike = source.readings().stream().filter(r -> r.format() == format).count();
    long earlier =
        source.readings().stream().limit(index).filter(r -> r.format() == format).count();
    return alike == 1 ? source.name() : "%s (part %d)".formatted(source.name(), earlier + 1);
  }

  private static Explanation explain(String name, Reading reading, Hints hints) {
    Draft draft = new Draft(name);
    if (!reading.failures().isEmpty()) {
      String summary = "The benchmark failed: " + String.join(", and ", reading.failures()) + ".";
      var evidence =
          new Evidence("signs of failure", (double) reading.failures().size(), null, "", null);
      draft.raise(FindingKind.FAILED_RUN, Severity.CRITICAL, summary, evidence, AFTER_A_FAILURE);
    }
    Measurements measurements = reading.measurements();
    if (measurements instanceof Benchmark benchmark) {
      measurements = new BenchmarkAnalysis(draft).explain(benchmark, hints);
    } else if (measurements instanceof Profile profile) {
      measurements = ProfileAnalysis.explain(profile, hints, draft);
    } else if (measurements instanceof RankTimes times) {
      measurements = new RankTimesAnalysis(hints, draft).explain(times);
    } else if (measurements instanceof LaunchLog log) {
      new LaunchLogAnalysis(log, draft).explain(hints);
    }
    reading.caveats().forEach(draft::note);
    return draft.finish(reading.format(), measurements);
  }
}

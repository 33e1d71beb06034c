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
import org.laggard.schemas.Finding;

/** Each run's explanation, and what comparing the runs of a kind adds. */
public record Answer(
    List<Explanation> runs, List<String> comparisonNotes, List<Finding> comparisonFindings) {

  public static Answer of(List<Source> sources, Hints hints) {
    List<Explanation> runs = new ArrayList<>();
    for (Source source : sources) {
      for (int i = 0; i < source.readings().size(); i++) {
        runs.add(explain(nameOfRun(source, i), source.readings().get(i), hints));
      }
    }
    Draft comparison = new Draft("comparison");
    CurveComparison.ofRuns(Named.among(runs, Benchmark.class), comparison);
    ProfileComparison.of(runs, comparison);
    RankTimesComparison.of(Named.among(runs, RankTimes.class), hints, comparison);
    LaunchComparison.of(Named.among(runs, LaunchLog.class), comparison);
    return new Answer(runs, comparison.notes(), comparison.findings());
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
    Measurements measurements = reading.measurements();
    if (measurements instanceof Benchmark benchmark) {
      measurements = BenchmarkAnalysis.explain(benchmark, hints, draft);
    } else if (measurements instanceof Profile profile) {
      measurements = ProfileAnalysis.explain(profile, hints, draft);
    } else if (measurements instanceof RankTimes times) {
      measurements = RankTimesAnalysis.explain(times, hints, draft);
    } else if (measurements instanceof LaunchLog log) {
      LaunchLogAnalysis.explain(log, hints, draft);
    }
    reading.caveats().forEach(draft::note);
    return draft.finish(reading.format(), measurements);
  }
}

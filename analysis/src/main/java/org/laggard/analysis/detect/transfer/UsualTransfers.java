package org.laggard.analysis.detect.transfer;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Series;
import org.laggard.schemas.Lesson;

/** What a series of transfers usually takes: learnt in this run, and handed on to the next. */
final class UsualTransfers {
  /** Means follow this many intervals: enough to be steady, and few enough to follow a drift. */
  private static final double INTERVALS_REMEMBERED = 10;

  /** Keeps a baseline small. */
  private static final int SERIES_HANDED_ON = 4;

  private UsualTransfers() {}

  static TransferWatch begin(RunView run, Series series) {
    TransferWatch watch = TransferWatch.newBuilder().build();
    String name = measure(series);
    if (run.usual(name + "/rate") > 0) {
      watch.setFromEarlierRuns(true);
      watch.setUsual(
          new TransferFigures(
              run.usual(name + "/quick"),
              run.usual(name + "/mean"),
              run.usual(name + "/rate"),
              run.usual(name + "/busy"),
              run.usual(name + "/bytes")));
    }
    return watch;
  }

  /** The figures of the series that took the most time. */
  static List<Lesson> lessons(RunView run, SlowTransferMemory memory) {
    return memory.getTransfers().entrySet().stream()
        .filter(series -> series.getValue().getWindows() >= 2)
        .sorted(Comparator.comparingDouble(series -> -series.getValue().getLearntSeconds()))
        .limit(SERIES_HANDED_ON)
        .flatMap(
            series -> {
              String name = measure(SlowTransferJudge.unpack(series.getKey()));
              TransferFigures usual = Objects.requireNonNull(series.getValue().getUsual());
              return Stream.of(
                  run.lesson(name + "/quick", usual.getQuickSeconds()),
                  run.lesson(name + "/mean", usual.getMeanSeconds()),
                  run.lesson(name + "/rate", usual.getPerSecond()),
                  run.lesson(name + "/busy", usual.getBusy()),
                  run.lesson(name + "/bytes", usual.getMeanBytes()));
            })
        .toList();
  }

  /** Of a window of this length in a running mean, however often the run is looked at. */
  static double leastWeight(RunView run, double seconds) {
    return Math.min(1, 1000 * seconds / run.intervalMillis()) / INTERVALS_REMEMBERED;
  }

  /** The first window holds the set-up of connections, so the second replaces it. */
  static void learn(TransferWatch watch, TransferFigures now, double leastWeight) {
    TransferFigures usual = watch.getUsual();
    watch.setWindows(watch.getWindows() + 1);
    watch.setLearntSeconds(watch.getLearntSeconds() + watch.getTransferSeconds());
    if (usual == null) {
      watch.setUsual(now);
    } else if (watch.getWindows() > 1) {
      double seconds = watch.getWindowSeconds();
      watch.setUsualForSeconds(watch.getUsualForSeconds() + seconds);
      blend(usual, now, Math.max(leastWeight, seconds / watch.getUsualForSeconds()));
      watch.setFromEarlierRuns(false);
    }
  }

  static void blend(TransferFigures mean, TransferFigures now, double weight) {
    double quick = weight >= 1 ? 1 : mean.getQuickSeconds();
    mean.setQuickSeconds(quick * Math.pow(now.getQuickSeconds() / quick, weight));
    // Weighted by their number, or one window of a few slow transfers would swamp the rest.
    double transferShare =
        Votes.blend(
            mean.getMeanSeconds() * mean.getPerSecond(),
            now.getMeanSeconds() * now.getPerSecond(),
            weight);
    mean.setPerSecond(Votes.blend(mean.getPerSecond(), now.getPerSecond(), weight));
    mean.setMeanSeconds(transferShare / mean.getPerSecond());
    mean.setBusy(Votes.blend(mean.getBusy(), now.getBusy(), weight));
    mean.setMeanBytes(Votes.blend(mean.getMeanBytes(), now.getMeanBytes(), weight));
  }

  private static String measure(Series series) {
    return "transfer/" + series.measure();
  }
}

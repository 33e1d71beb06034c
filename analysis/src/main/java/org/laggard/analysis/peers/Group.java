package org.laggard.analysis.peers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.Medians;

/** Some of a run's ranks. However many they are, figures come from a few that stand for all. */
public final class Group {
  /** Even, so that the median is a quick one where just half are slow. */
  private static final int SAMPLE = 16;

  public final List<Track> tracks;
  public final int ranks;

  /** Each stands for as many ranks. */
  private final List<Track> sample = new ArrayList<>();

  private final List<Track> sampleAndBusiest;

  Group(List<Track> tracks) {
    this.tracks = tracks;
    ranks = tracks.stream().mapToInt(track -> track.ranks).sum();
    List<Track> idlestFirst =
        tracks.stream()
            .sorted(Comparator.comparingDouble(track -> track.busy(track.known())))
            .toList();
    int size = Math.min(SAMPLE, ranks);
    long passed = 0;
    for (Track track : idlestFirst) {
      passed += track.ranks;
      while (sample.size() < size && (sample.size() + 0.5) * ranks / size < passed) {
        sample.add(track);
      }
    }
    List<Track> busiest = idlestFirst.subList(Math.max(0, tracks.size() - SAMPLE), tracks.size());
    sampleAndBusiest = Stream.concat(sample.stream(), busiest.stream()).distinct().toList();
  }

  public double typical(ToDoubleFunction<Track> figure) {
    return Medians.lower(sample.stream().mapToDouble(figure).toArray());
  }

  /** The lower median, of the ranks of which the time is known. */
  public double typical(Stretch time, ToDoubleBiFunction<Track, Stretch> figure) {
    return Medians.lower(figures(sample, null, time, figure));
  }

  public double typicalBut(Track one, Stretch time, ToDoubleBiFunction<Track, Stretch> figure) {
    return Medians.lower(figures(sample, one, time, figure));
  }

  public double meanBut(Track one, Stretch time, ToDoubleBiFunction<Track, Stretch> figure) {
    double[] figures = figures(sample, one, time, figure);
    double sum = 0;
    for (double each : figures) {
      sum += each;
    }
    return sum / Math.max(1, figures.length);
  }

  public double highestBut(Track one, Stretch time, ToDoubleBiFunction<Track, Stretch> figure) {
    return Arrays.stream(figures(sampleAndBusiest, one, time, figure)).max().orElse(0);
  }

  /** Whether any of the others is known of in this time. */
  boolean sees(Track one, Stretch time) {
    for (Track track : sample) {
      if (!track.equals(one) && track.isKnownIn(time)) {
        return true;
      }
    }
    return false;
  }

  /** A track that stands for several is in the list several times in a row, and is asked once. */
  private static double[] figures(
      List<Track> tracks,
      @Nullable Track leftOut,
      Stretch time,
      ToDoubleBiFunction<Track, Stretch> figure) {
    double[] figures = new double[tracks.size()];
    int count = 0;
    Track asked = null;
    for (Track track : tracks) {
      if (track.equals(asked)) {
        figures[count] = figures[count - 1];
        count++;
      } else if (!track.equals(leftOut) && track.isKnownIn(time)) {
        figures[count++] = figure.applyAsDouble(track, time);
        asked = track;
      }
    }
    return count == figures.length ? figures : Arrays.copyOf(figures, count);
  }
}

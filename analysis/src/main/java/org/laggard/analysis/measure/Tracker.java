package org.laggard.analysis.measure;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.RankInterval.Slot;
import org.laggard.analysis.model.Medians;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Crew;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RankSeconds;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.state.NodeTracks;
import org.laggard.schemas.state.TrackedRanks;

/**
 * Reduces a node's history to a few tracks. A small crew has one for each rank. A large one has one
 * for each of the ranks that stand out most, and one each for the other busy ones, for the ordinary
 * and for the idle.
 */
final class Tracker {
  // These two bound what a node passes on.
  private static final int MOST_ALONE = 8;
  private static final int MOST_TRACKS = 32;

  /** Short enough for a rank to stand out fully by the time that its symptom has lasted. */
  private static final int LATELY_SECONDS = 8;

  /** Below the least difference that any rule acts on. */
  private static final double STANDS_OUT = 1.1;

  // Bands of a crew's ranks. A track's id is made from its band, and is stored.
  private static final int ORDINARY = 0;
  private static final int BUSY = 1;
  private static final int IDLE = 2;
  private static final int BANDS = 3;
  private static final int NO_BAND = -1;

  private final History history;
  private final List<RankInterval> ranks;
  private final List<TrackedRanks> tracks = new ArrayList<>();
  private final List<int[]> members = new ArrayList<>();

  private Tracker(History history, List<RankInterval> ranks) {
    this.history = history;
    this.ranks = ranks;
  }

  static @Nullable NodeTracks reduce(History history, NodeInterval interval) {
    RunSample run = interval.run();
    if (history.length() == 0) {
      return null;
    }
    List<Crew> crews =
        run.getCrews().isEmpty() ? List.of(new Crew(List.of(0), List.of())) : run.getCrews();
    int[] crewOf = new int[run.getRanks().size()];
    var manned = new BitSet();
    for (int place = 0; place < crewOf.length; place++) {
      crewOf[place] = Math.floorMod(run.getRanks().get(place).getCrew(), crews.size());
      manned.set(crewOf[place]);
    }
    var tracker = new Tracker(history, interval.ranks());
    var tracked = new ArrayList<Crew>();
    for (int crew = manned.nextSetBit(0);
        crew >= 0 && tracker.tracks.size() < MOST_TRACKS;
        crew = manned.nextSetBit(crew + 1)) {
      tracker.addCrew(tracked.size(), placesOf(crewOf, crew));
      tracked.add(crews.get(crew));
    }
    return new NodeTracks(tracked, tracker.tracks, tracker.means());
  }

  private void addCrew(int crew, int[] places) {
    if (places.length <= MOST_ALONE) {
      Arrays.stream(places).forEach(place -> addAlone(crew, place));
      return;
    }
    int lately = Math.max(0, history.length() - LATELY_SECONDS);
    double[] busy = busySeconds(0, lately);
    double[] busyLately = busySeconds(lately, history.length());
    double[] cost = operations(lately, history.length());
    for (int place : places) {
      busy[place] += busyLately[place];
      cost[place] = busyLately[place] / cost[place];
    }
    double typicalBusy = median(busy, places);
    double typicalLately = median(busyLately, places);
    double typicalCost = median(cost, places);
    double[] leads = new double[ranks.size()];
    int[] bandOf = new int[ranks.size()];
    Arrays.fill(bandOf, NO_BAND);
    for (int place : places) {
      leads[place] =
          Math.max(
              costGrowth(ranks.get(place), cost[place] / typicalCost),
              Math.max(busy[place] / typicalBusy, busyLately[place] / typicalLately));
      bandOf[place] =
          busy[place] * STANDS_OUT < typicalBusy
              ? IDLE
              : leads[place] >= STANDS_OUT ? BUSY : ORDINARY;
    }
    addLeaders(crew, leads, bandOf);
    for (int band = 0; band < BANDS; band++) {
      int[] those = placesOf(bandOf, band);
      if (those.length > 0) {
        add(-1 - crew * BANDS - band, crew, those);
      }
    }
  }

  /** Takes them out of their band. */
  private void addLeaders(int crew, double[] leads, int[] bandOf) {
    List<Integer> leading =
        Arrays.stream(placesOf(bandOf, BUSY))
            .boxed()
            .sorted(Comparator.comparingDouble(place -> -leads[place]))
            .toList();
    for (int i = 0; i < leading.size() && tracks.size() < MOST_TRACKS; i++) {
      int place = leading.get(i);
      // Where many lead alike, which of them are first is chance.
      if (i + MOST_ALONE < leading.size()
          && leads[place] < STANDS_OUT * leads[leading.get(i + MOST_ALONE)]) {
        return;
      }
      addAlone(crew, place);
      bandOf[place] = NO_BAND;
    }
  }

  private void addAlone(int crew, int place) {
    add(ranks.get(place).rank(), crew, new int[] {place});
  }

  private void add(int id, int crew, int[] places) {
    var samples = new ArrayList<RankSample>(places.length);
    for (int place : places) {
      samples.add(ranks.get(place).sample);
    }
    tracks.add(new TrackedRanks(id, RankRanges.of(samples), crew));
    members.add(places);
  }

  private static int[] placesOf(int[] byPlace, int wanted) {
    int[] places = new int[byPlace.length];
    int count = 0;
    for (int place = 0; place < byPlace.length; place++) {
      if (byPlace[place] == wanted) {
        places[count++] = place;
      }
    }
    return Arrays.copyOf(places, count);
  }

  /**
   * A slow rank that nobody waits for shows only in its work for each operation. That differs by
   * role, so it counts against what is usual for the rank, which learns nothing while it stands
   * out.
   */
  private static double costGrowth(RankInterval rank, double relativeCost) {
    double usual = rank.get(Slot.USUAL_COST);
    double growth = usual > 0 ? relativeCost / usual : 1;
    if (growth < STANDS_OUT) {
      rank.set(
          Slot.USUAL_COST,
          usual > 0
              ? usual + (relativeCost - usual) * Math.min(1, rank.seconds / History.KEPT)
              : relativeCost);
    }
    return growth;
  }

  /**
   * By place. These loops go through the cells in their order, as they are much of a node's cost.
   */
  private double[] busySeconds(int from, int to) {
    double[] sums = new double[ranks.size()];
    for (int index = from; index < to; index++) {
      double seconds = history.seconds(index);
      for (int place = 0, at = index * history.width;
          place < sums.length;
          place++, at += Cells.BYTES) {
        sums[place] += seconds * (History.LITTLE + Cells.share(history.cells[at + Cells.BUSY]));
      }
    }
    return sums;
  }

  /** Never 0, as it is divided by. */
  private double[] operations(int from, int to) {
    double[] sums = new double[ranks.size()];
    Arrays.fill(sums, 1);
    for (int index = from; index < to; index++) {
      for (int place = 0, at = index * history.width;
          place < sums.length;
          place++, at += Cells.BYTES) {
        sums[place] += Cells.count(history.cells[at + Cells.OPERATIONS]);
      }
    }
    return sums;
  }

  private RankSeconds means() {
    byte[] cells = new byte[history.length() * tracks.size() * Cells.BYTES];
    int at = 0;
    for (int index = 0; index < history.length(); index++) {
      for (int[] places : members) {
        Cells.setMean(cells, at, history.cells, index * history.width, places);
        at += Cells.BYTES;
      }
    }
    return new RankSeconds(
        history.seconds.getEndedNanos(),
        List.copyOf(history.seconds.getMillis()),
        ByteBuffer.wrap(cells));
  }

  private static double median(double[] byPlace, int[] places) {
    double[] figures = new double[places.length];
    for (int i = 0; i < figures.length; i++) {
      figures[i] = byPlace[places[i]];
    }
    return Medians.lower(figures);
  }
}

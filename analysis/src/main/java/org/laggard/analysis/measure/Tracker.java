package org.laggard.analysis.measure;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.RankInterval.Slot;
import org.laggard.analysis.model.Medians;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Crew;
import org.laggard.schemas.RankRanges;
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

  private enum Band {
    ORDINARY,
    BUSY,
    IDLE
  }

  /** A rank's place in the sample, and how it has done. */
  private record Standing(int place, double busy, double busyLately, double cost) {}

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
    Map<Integer, List<Integer>> placesByCrew = new TreeMap<>();
    for (int place = 0; place < run.getRanks().size(); place++) {
      int crew = Math.floorMod(run.getRanks().get(place).getCrew(), crews.size());
      placesByCrew.computeIfAbsent(crew, key -> new ArrayList<>()).add(place);
    }
    var tracker = new Tracker(history, interval.ranks());
    var tracked = new ArrayList<Crew>();
    placesByCrew.forEach(
        (crew, places) -> {
          if (tracker.tracks.size() < MOST_TRACKS) {
            tracker.addCrew(tracked.size(), places);
            tracked.add(crews.get(crew));
          }
        });
    return new NodeTracks(tracked, tracker.tracks, tracker.means());
  }

  @SuppressWarnings("EnumOrdinal") // It only has to differ.
  private void addCrew(int crew, List<Integer> places) {
    if (places.size() <= MOST_ALONE) {
      places.forEach(place -> add(ranks.get(place).rank(), crew, List.of(place)));
      return;
    }
    List<Standing> all = standings(places);
    double busy = median(all, Standing::busy);
    double lately = median(all, Standing::busyLately);
    double cost = median(all, Standing::cost);
    double[] leads = new double[ranks.size()];
    for (Standing one : all) {
      double growth = costGrowth(ranks.get(one.place()), one.cost() / cost);
      leads[one.place()] = Math.max(growth, Math.max(one.busy() / busy, one.busyLately() / lately));
    }
    ToDoubleFunction<Standing> lead = one -> leads[one.place()];
    Map<Band, List<Standing>> bands = new EnumMap<>(Band.class);
    for (Standing one : all) {
      Band band =
          one.busy() * STANDS_OUT < busy
              ? Band.IDLE
              : lead.applyAsDouble(one) >= STANDS_OUT ? Band.BUSY : Band.ORDINARY;
      bands.computeIfAbsent(band, key -> new ArrayList<>()).add(one);
    }
    List<Standing> leading = bands.getOrDefault(Band.BUSY, new ArrayList<>());
    leading.sort(Comparator.comparingDouble(lead).reversed());
    // Where many lead alike, which of them are first is chance.
    while (!leading.isEmpty()
        && (leading.size() <= MOST_ALONE
            || lead.applyAsDouble(leading.get(0))
                >= STANDS_OUT * lead.applyAsDouble(leading.get(MOST_ALONE)))
        && tracks.size() < MOST_TRACKS) {
      int place = leading.remove(0).place();
      add(ranks.get(place).rank(), crew, List.of(place));
    }
    bands.forEach(
        (band, those) -> {
          if (!those.isEmpty()) {
            int id = -1 - crew * Band.values().length - band.ordinal();
            add(id, crew, those.stream().map(Standing::place).sorted().toList());
          }
        });
  }

  private void add(int id, int crew, List<Integer> places) {
    tracks.add(
        new TrackedRanks(
            id,
            RankRanges.of(places.stream().map(place -> ranks.get(place).sample).toList()),
            crew));
    members.add(places.stream().mapToInt(Integer::intValue).toArray());
  }

  private List<Standing> standings(List<Integer> places) {
    int lately = Math.max(0, history.length() - LATELY_SECONDS);
    double[] early = busySeconds(0, lately);
    double[] late = busySeconds(lately, history.length());
    double[] operations = operations(lately, history.length());
    var standings = new ArrayList<Standing>(places.size());
    for (int place : places) {
      standings.add(
          new Standing(
              place, early[place] + late[place], late[place], late[place] / operations[place]));
    }
    return standings;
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

  private static double median(List<Standing> all, ToDoubleFunction<Standing> figure) {
    return Medians.lower(all.stream().mapToDouble(figure).toArray());
  }
}

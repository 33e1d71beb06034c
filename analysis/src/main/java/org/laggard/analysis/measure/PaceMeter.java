package org.laggard.analysis.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.measure.RankInterval.Slot;
import org.laggard.schemas.Executable;
import org.laggard.schemas.state.Pace;

/**
 * Reports the pace of a node's ranks. A small node lists them all. A large one lists the few that
 * stand out from their neighbours, and one entry for the rest of each executable.
 */
public final class PaceMeter {
  public static final int REST_OF_NODE = -1;

  private static final int MOST_LISTED = 8;
  private static final int MEDIAN_SAMPLES = 15;
  private static final double STANDS_OUT = 1.08;
  private static final double FAR_OUT = 1.2;

  /** Keeps the same ranks on the list when more stand out than fit. */
  private static final double ALREADY_LISTED_BONUS = 1.1;

  private record Entry(RankInterval rank, Pace pace) {}

  private record Scored(Entry entry, double score) {}

  private PaceMeter() {}

  static List<Pace> measure(List<RankInterval> running, List<Executable> programs, long nowNanos) {
    Map<Integer, List<Entry>> byProgram = new TreeMap<>();
    for (RankInterval rank : running) {
      Spans.extend(rank);
      int index = rank.sample.getExecutable();
      boolean named = index >= 0 && index < programs.size();
      Pace pace =
          Spans.latest(rank, named ? programs.get(index).getName().hashCode() : 0, nowNanos);
      if (pace != null) {
        byProgram.computeIfAbsent(index, key -> new ArrayList<>()).add(new Entry(rank, pace));
      }
    }
    var paces = new ArrayList<Pace>();
    for (List<Entry> group : byProgram.values()) {
      if (group.size() <= MOST_LISTED) {
        group.forEach(entry -> paces.add(entry.pace()));
      } else {
        reduce(group, paces);
      }
    }
    return paces;
  }

  public static double growth(Pace pace) {
    return pace.getPastCost() > 0 && !pace.getPollsMore() ? pace.getCost() / pace.getPastCost() : 1;
  }

  private static void reduce(List<Entry> group, List<Pace> paces) {
    double busy = roughMedian(group, Pace::getBusy);
    double growth = roughMedian(group, PaceMeter::growth);
    double cost = roughMedian(group, Pace::getCost);
    var standingOut = new ArrayList<Scored>();
    var ordinary = new ArrayList<Pace>(group.size());
    for (Entry entry : group) {
      Pace pace = entry.pace();
      // Costs differ by role, so they count for less: they only keep a lasting straggler in view.
      double score =
          Math.max(
              Math.max(pace.getBusy() / busy, growth(pace) / growth),
              1 + (pace.getCost() / cost - 1) / 3);
      double favoured = entry.rank().get(Slot.LISTED) > 0 ? score * ALREADY_LISTED_BONUS : score;
      entry.rank().set(Slot.LISTED, 0);
      if (score >= STANDS_OUT) {
        standingOut.add(new Scored(entry, favoured));
      }
      if (score < FAR_OUT && pace.getBusy() >= busy / 2) {
        ordinary.add(pace);
      }
    }
    standingOut.sort(Comparator.comparingDouble(Scored::score).reversed());
    List<Scored> listed = standingOut.subList(0, Math.min(MOST_LISTED, standingOut.size()));
    for (Scored scored : listed) {
      scored.entry().rank().set(Slot.LISTED, 1);
      paces.add(scored.entry().pace());
    }
    if (!ordinary.isEmpty()) {
      paces.add(rest(ordinary, group.size() - listed.size()));
    }
  }

  /** Their means, and the rest as the middle one has it. */
  private static Pace rest(List<Pace> paces, int ranks) {
    Pace middle = paces.get(paces.size() / 2);
    var rest = new Pace();
    rest.setRank(REST_OF_NODE);
    rest.setRanks(ranks);
    rest.setProgram(middle.getProgram());
    rest.setEndedNanos(middle.getEndedNanos());
    rest.setSeconds(middle.getSeconds());
    rest.setPastSpans(middle.getPastSpans());
    rest.setPollsMore(middle.getPollsMore());
    float weight = 1f / paces.size();
    for (Pace pace : paces) {
      rest.setBusy(rest.getBusy() + weight * pace.getBusy());
      rest.setDelayed(rest.getDelayed() + weight * pace.getDelayed());
      rest.setCost(rest.getCost() + weight * pace.getCost());
      rest.setPastCost(rest.getPastCost() + weight * pace.getPastCost());
      rest.setPastBusy(rest.getPastBusy() + weight * pace.getPastBusy());
      rest.setPastDelayed(rest.getPastDelayed() + weight * pace.getPastDelayed());
      rest.setNoise(rest.getNoise() + weight * pace.getNoise());
    }
    return rest;
  }

  /** The lower median of ranks spread evenly over the node. Never 0, as it is divided by. */
  private static double roughMedian(List<Entry> group, ToDoubleFunction<Pace> figure) {
    double[] values = new double[Math.min(MEDIAN_SAMPLES, group.size())];
    for (int i = 0; i < values.length; i++) {
      values[i] = figure.applyAsDouble(group.get(i * group.size() / values.length).pace());
    }
    Arrays.sort(values);
    return Math.max(1e-12, values[(values.length - 1) / 2]);
  }
}

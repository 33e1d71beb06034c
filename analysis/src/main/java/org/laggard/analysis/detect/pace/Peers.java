package org.laggard.analysis.detect.pace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.measure.PaceMeter;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.Pace;

/**
 * What is ordinary among a run's ranks just now. Medians are the lower ones, so that an idle master
 * does not move them and half the ranks may be slow.
 */
public final class Peers {
  /** The cost of a rank that is less busy than this is mostly noise. */
  private static final double WORKING_BUSY = 0.03;

  /** Medians of the ranks that run one executable. */
  public record Norm(int ranks, double busy, double pastBusy, double delayed) {}

  public final int ranks;
  public final double topBusy;
  public final double noise;
  public final double pastSpans;

  /** Of cost against each rank's own past, over all executables. */
  public final double growth;

  private final Map<Integer, Norm> byProgram = new HashMap<>();
  private double logCosts;
  private int workingRanks;

  public Peers(List<NodeDigest> nodes) {
    var all = new ArrayList<Pace>();
    nodes.forEach(node -> all.addAll(node.getSignals().getPaces()));
    if (count(all) == 2) {
      all.removeIf(Pace::getCoordinates); // The median of two would be the master.
    }
    ranks = count(all);
    topBusy = all.stream().mapToDouble(Pace::getBusy).max().orElse(0);
    Map<Integer, List<Pace>> programs = new HashMap<>();
    for (Pace pace : all) {
      programs.computeIfAbsent(pace.getProgram(), key -> new ArrayList<>()).add(pace);
      if (wasWorking(pace)) {
        logCosts += pace.getRanks() * Math.log(pace.getPastCost());
        workingRanks += pace.getRanks();
      }
    }
    programs.forEach((program, paces) -> byProgram.put(program, norm(paces)));
    all.removeIf(pace -> !wasWorking(pace));
    growth = median(all, PaceMeter::growth, 1);
    noise = median(all, Pace::getNoise, 0);
    pastSpans = median(all, Pace::getPastSpans, 0);
  }

  /** A rank with no peers is its own norm. */
  public Norm of(Pace pace) {
    Norm norm = byProgram.get(pace.getProgram());
    return norm != null ? norm : norm(new ArrayList<>(List.of(pace)));
  }

  /** The geometric mean of the other working ranks' past costs, or 0 if there are none. */
  double pastCostWithout(Pace pace) {
    int own = wasWorking(pace) ? pace.getRanks() : 0;
    double ownLogs = own == 0 ? 0 : own * Math.log(pace.getPastCost());
    return workingRanks > own ? Math.exp((logCosts - ownLogs) / (workingRanks - own)) : 0;
  }

  /**
   * The ratio that the unluckiest of this many healthy ranks stays below, when one span varies by
   * {@code spread} and the ratio is a mean of {@code spans}.
   */
  public double chanceRatio(double spread, double spans) {
    double deviations = Math.sqrt(2 * Math.log(Math.max(2, ranks))) + 1.5;
    return 1 + deviations * spread / Math.sqrt(spans);
  }

  private static boolean wasWorking(Pace pace) {
    return pace.getPastBusy() >= WORKING_BUSY && pace.getPastCost() > 0;
  }

  private static Norm norm(List<Pace> paces) {
    return new Norm(
        count(paces),
        median(paces, Pace::getBusy, 0),
        median(paces, Pace::getPastBusy, 0),
        median(paces, Pace::getDelayed, 0));
  }

  private static int count(List<Pace> paces) {
    return paces.stream().mapToInt(Pace::getRanks).sum();
  }

  private static double median(List<Pace> paces, ToDoubleFunction<Pace> figure, double ofNone) {
    paces.sort(Comparator.comparingDouble(figure));
    int left = (count(paces) + 1) / 2;
    for (Pace pace : paces) {
      left -= pace.getRanks();
      if (left <= 0) {
        return figure.applyAsDouble(pace);
      }
    }
    return ofNone;
  }
}

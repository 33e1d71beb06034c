package org.laggard.analysis.model;

import java.util.List;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.state.TimeSums;

/**
 * Efficiency as the POP model defines it, with each rank weighted by its cores. Load balance is
 * mean over greatest useful time, communication is greatest useful time over run time, and parallel
 * efficiency is their product.
 */
public final class Pop {
  private Pop() {}

  /** Of ranks that each have one core, on nodes that are not known. */
  public static Efficiency of(double[] usefulSeconds, double wallSeconds) {
    var sums = new TimeSums();
    for (double seconds : usefulSeconds) {
      add(sums, 1, seconds, wallSeconds);
    }
    Efficiency efficiency = of(List.of(sums));
    efficiency.setLoadBalanceWithinNodes(null);
    efficiency.setLoadBalanceBetweenNodes(null);
    return efficiency;
  }

  public static Efficiency of(List<TimeSums> nodes) {
    return of(nodes, 0);
  }

  /** A job could not have computed while it was suspended, so that time is no part of its run. */
  public static Efficiency of(List<TimeSums> nodes, double suspendedSeconds) {
    TimeSums all = sum(nodes);
    var efficiency = new Efficiency();
    if (all.getMaxElapsedSeconds() <= 0 || all.getCores() <= 0) {
      return efficiency;
    }
    double meanUseful = all.getUsefulCoreSeconds() / all.getCores();
    double runSeconds =
        Math.max(all.getMaxUsefulSeconds(), all.getMaxElapsedSeconds() - suspendedSeconds);
    efficiency.setParallel(share(meanUseful, runSeconds));
    efficiency.setCommunication(share(all.getMaxUsefulSeconds(), runSeconds));
    if (meanUseful > 0) {
      double busiestNode = 0;
      for (TimeSums node : nodes) {
        if (node.getCores() > 0) {
          busiestNode = Math.max(busiestNode, node.getUsefulCoreSeconds() / node.getCores());
        }
      }
      efficiency.setLoadBalance(share(meanUseful, all.getMaxUsefulSeconds()));
      efficiency.setLoadBalanceBetweenNodes(share(meanUseful, busiestNode));
      efficiency.setLoadBalanceWithinNodes(share(busiestNode, all.getMaxUsefulSeconds()));
    }
    return efficiency;
  }

  public static double cores(RankSample rank) {
    Double share = rank.getCoreShare();
    return share != null ? share : rank.getCores();
  }

  public static void add(TimeSums sums, double cores, double usefulSeconds, double elapsedSeconds) {
    sums.setRanks(sums.getRanks() + 1);
    sums.setCores(sums.getCores() + cores);
    sums.setUsefulCoreSeconds(sums.getUsefulCoreSeconds() + cores * usefulSeconds);
    sums.setElapsedCoreSeconds(sums.getElapsedCoreSeconds() + cores * elapsedSeconds);
    sums.setMaxUsefulSeconds(Math.max(sums.getMaxUsefulSeconds(), usefulSeconds));
    sums.setMaxElapsedSeconds(Math.max(sums.getMaxElapsedSeconds(), elapsedSeconds));
  }

  public static TimeSums sum(List<TimeSums> nodes) {
    var all = new TimeSums();
    for (TimeSums node : nodes) {
      all.setRanks(all.getRanks() + node.getRanks());
      all.setCores(all.getCores() + node.getCores());
      all.setUsefulCoreSeconds(all.getUsefulCoreSeconds() + node.getUsefulCoreSeconds());
      all.setFileCoreSeconds(all.getFileCoreSeconds() + node.getFileCoreSeconds());
      all.setElapsedCoreSeconds(all.getElapsedCoreSeconds() + node.getElapsedCoreSeconds());
      all.setStoppedCoreSeconds(all.getStoppedCoreSeconds() + node.getStoppedCoreSeconds());
      all.setStoppedRankSeconds(all.getStoppedRankSeconds() + node.getStoppedRankSeconds());
      all.setMaxUsefulSeconds(Math.max(all.getMaxUsefulSeconds(), node.getMaxUsefulSeconds()));
      all.setMaxElapsedSeconds(Math.max(all.getMaxElapsedSeconds(), node.getMaxElapsedSeconds()));
    }
    return all;
  }

  /**
   * Nodes are sampled at different moments. This carries one on, at its own rates, to another's.
   */
  public static TimeSums stretch(TimeSums node, double elapsedSeconds) {
    if (node.getMaxElapsedSeconds() <= 0) {
      return node;
    }
    double factor = elapsedSeconds / node.getMaxElapsedSeconds();
    return new TimeSums(
        node.getRanks(),
        node.getCores(),
        factor * node.getUsefulCoreSeconds(),
        factor * node.getFileCoreSeconds(),
        factor * node.getElapsedCoreSeconds(),
        factor * node.getMaxUsefulSeconds(),
        elapsedSeconds,
        factor * node.getStoppedCoreSeconds(),
        factor * node.getStoppedRankSeconds());
  }

  private static double share(double part, double whole) {
    return whole > 0 ? Math.min(1, part / whole) : 0;
  }
}

package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.run.RunView;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeSignals;

/** One assessment of a run: the nodes that speak for the present, and the time it stands for. */
final class Moment {
  final RunView view;
  final double seconds;

  /** Fresh nodes with ranks. Late and silent ones are left out, so they open nothing. */
  final List<NodeDigest> nodes = new ArrayList<>();

  final int running;
  final double cores;

  /** At the end of a run, each node's last record counts however long ago it came. */
  Moment(RunView view, double seconds, boolean ending) {
    this.view = view;
    this.seconds = seconds;
    double allCores = 0;
    for (NodeDigest node : view.nodes()) {
      allCores += node.getTotal().getCores();
      boolean present = view.isFresh(node) || (ending && node.getLast());
      if (present && node.getSignals().getSeconds() > 0) {
        nodes.add(node);
      }
    }
    cores = allCores;
    running = (int) sum(NodeSignals::getRunning);
  }

  double sum(ToDoubleFunction<NodeSignals> figure) {
    double sum = 0;
    for (NodeDigest node : nodes) {
      sum += figure.applyAsDouble(node.getSignals());
    }
    return sum;
  }

  /** Whether any rank completed anything in its node's latest interval. */
  boolean isProgressing() {
    return nodes.stream()
        .anyMatch(node -> node.getSignals().getStandstill().getQuietSeconds() == 0);
  }

  /** Whether every rank of the job is accounted for, either as it is now or as having ended. */
  boolean seesEveryRank() {
    int seen = (int) sum(NodeSignals::getRanks);
    for (NodeDigest node : view.nodes()) {
      seen += node.getLast() && !view.isFresh(node) ? node.getTotal().getRanks() : 0;
    }
    Integer size = view.worldSize();
    return size != null && seen >= size;
  }

  double threshold(Threshold threshold) {
    return view.thresholds().get(threshold);
  }

  MpiFamily family() {
    return view.software().getFamily();
  }

  /** What it costs for the whole job to lose this many seconds. */
  double coreHours(double lostSeconds) {
    return cores * lostSeconds / 3600;
  }
}

package org.laggard.analysis.detect;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.launch.TimedLaunch;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.peers.Company;
import org.laggard.analysis.peers.Member;
import org.laggard.analysis.peers.Track.Step;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeSignals;

/** One assessment of a run: the nodes that speak for the present, and the time it stands for. */
public final class Moment {
  /** A node, with what one detector has measured there. */
  public record Measured<T>(NodeDigest node, T signal) {}

  public final RunView view;
  public final TimedLaunch start;
  public final double seconds;

  /** The run is over, and this is the last look at it. */
  public final boolean ending;

  /** False while a passing fault is open, from which no baseline may learn. */
  public final boolean mayLearn;

  /** Fresh nodes with ranks. Late and silent ones are left out, so they open nothing. */
  public final List<NodeDigest> nodes = new ArrayList<>();

  public final int running;
  private final double cores;
  private final int allRanks;
  private final double judgedUntil;
  private @Nullable Company company;

  /** At the end of a run, each node's last record counts however long ago it came. */
  Moment(RunView view, TimedLaunch start, double seconds, double judgedUntil, boolean mayLearn) {
    this.judgedUntil = judgedUntil;
    this.start = start;
    this.view = view;
    this.seconds = seconds;
    this.mayLearn = mayLearn;
    ending = !RunStates.isLive(view.state());
    double allCores = 0;
    int ranks = 0;
    for (NodeDigest node : view.nodes()) {
      allCores += node.getTotal().getCores();
      ranks += node.getTotal().getRanks();
      boolean present = view.isFresh(node) || (ending && node.getLast());
      if (present && node.getSignals().getIntervalSeconds() > 0) {
        nodes.add(node);
      }
    }
    cores = allCores;
    allRanks = ranks;
    running = (int) sum(NodeSignals::getRunning);
  }

  /** The nodes on which the detector of this kind has measured something. */
  public <T extends SpecificRecord> List<Measured<T>> measured(FindingKind kind, Class<T> type) {
    var measured = new ArrayList<Measured<T>>(nodes.size());
    for (NodeDigest node : nodes) {
      ByteBuffer signal = node.getSignals().getByDetector().get(kind.name());
      if (signal != null) {
        measured.add(new Measured<>(node, Stored.decode(signal, type)));
      }
    }
    return measured;
  }

  public Company company() {
    if (company == null) {
      company = new Company(nodes, ending);
    }
    return company;
  }

  /** Those that no earlier look has seen. */
  public List<Step> newSteps(Member member) {
    return member.stepsAfter(judgedUntil);
  }

  /** The time that this look knows of and no earlier one did. */
  public double newSeconds() {
    return company().members.stream()
        .mapToDouble(
            member -> company().knownUntil - Math.max(judgedUntil, member.track().known().from()))
        .reduce(0, Math::max);
  }

  public double sum(ToDoubleFunction<NodeSignals> figure) {
    double sum = 0;
    for (NodeDigest node : nodes) {
      sum += figure.applyAsDouble(node.getSignals());
    }
    return sum;
  }

  /** Whether any rank completed anything in its node's latest interval. */
  public boolean isProgressing() {
    return nodes.stream().anyMatch(node -> node.getSignals().getQuietSeconds() == 0);
  }

  /** Whether every rank of the job is accounted for, either as it is now or as having ended. */
  public boolean seesEveryRank() {
    int seen = (int) sum(NodeSignals::getRanks);
    for (NodeDigest node : view.nodes()) {
      seen += node.getLast() && !view.isFresh(node) ? node.getTotal().getRanks() : 0;
    }
    Integer size = view.worldSize();
    return size != null && seen >= size;
  }

  /**
   * Whether a node that is heard from has yet to send a second sample to compare with its first.
   */
  public boolean awaitsANode() {
    return view.nodes().stream()
        .anyMatch(
            node ->
                view.isFresh(node)
                    && node.getPhases().getRunning() > 0
                    && node.getSignals().getIntervalSeconds() == 0);
  }

  public double wallSeconds() {
    return nodes.stream().mapToDouble(NodeDigest::getWallSeconds).max().orElse(0);
  }

  public double threshold(Threshold threshold) {
    return view.thresholds().get(threshold);
  }

  public MpiFamily family() {
    return view.software().getFamily();
  }

  /** What it costs for the whole job to lose this many seconds. */
  public double coreHours(double lostSeconds) {
    return cores * lostSeconds / 3600;
  }

  /** The same for so many of its ranks. */
  public double coreHours(int ranks, double lostSeconds) {
    return coreHours(lostSeconds) * ranks / Math.max(1, allRanks);
  }
}

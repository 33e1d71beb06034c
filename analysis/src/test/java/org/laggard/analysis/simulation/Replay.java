package org.laggard.analysis.simulation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.laggard.analysis.fleet.Baselines;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Switches;
import org.laggard.analysis.run.NodeReducer;
import org.laggard.analysis.run.RunAnalysis;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.state.BaselineUpdate;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeMemory;
import org.laggard.schemas.state.RunMemory;

/**
 * Steps recorded samples through both stages, with the clock moved by hand. It serves tests and the
 * tuning of detectors; live data always goes through the Flink jobs.
 */
public final class Replay {
  public Switches switches = Switches.UNKNOWN;

  private final NodeReducer reducer;
  private final RunAnalysis analysis;
  private final Consumer<RunSnapshot> snapshots;
  private final Consumer<NodeDigest> handedOver;
  private final Map<String, NodeMemory> nodes = new HashMap<>();
  private final Map<String, RunMemory> runs = new TreeMap<>();
  private final Map<String, Long> dueMillis = new TreeMap<>();
  private final Map<String, Baseline> baselines = new HashMap<>();

  public Replay(Settings settings, Consumer<RunSnapshot> snapshots) {
    this(settings, snapshots, digest -> {});
  }

  public Replay(
      Settings settings, Consumer<RunSnapshot> snapshots, Consumer<NodeDigest> handedOver) {
    this.handedOver = handedOver;
    this.reducer = new NodeReducer(settings);
    this.analysis = new RunAnalysis(settings);
    this.snapshots = snapshots;
  }

  /** Samples come in the order of their append times. */
  public void accept(Sample sample, long appendMillis) {
    advanceTo(appendMillis - 1);
    if (!(sample.getBody() instanceof RunSample run)) {
      return;
    }
    NodeMemory node = nodes.computeIfAbsent(Topics.keyOf(sample), key -> NodeReducer.newMemory());
    NodeDigest digest = reducer.accept(node, sample, appendMillis).digest();
    if (digest != null) {
      String runId = run.getIdentity().getRunId();
      RunMemory memory = runs.computeIfAbsent(runId, key -> RunAnalysis.newMemory());
      analysis.accept(memory, digest);
      dueMillis.merge(runId, RunAnalysis.nextTickMillis(memory, appendMillis), Math::min);
    }
  }

  public void advanceTo(long nowMillis) {
    for (Map.Entry<String, RunMemory> run : List.copyOf(runs.entrySet())) {
      long due = dueMillis.getOrDefault(run.getKey(), Long.MAX_VALUE);
      while (due <= nowMillis) {
        due = tick(run.getValue(), due);
      }
      dueMillis.put(run.getKey(), due);
    }
    runs.values().removeIf(memory -> RunAnalysis.expired(memory, nowMillis));
    dueMillis.keySet().retainAll(runs.keySet());
  }

  /** Replaces what is known of a run, as a checkpoint would. Nodes are by their samples' key. */
  void restore(String runId, RunMemory run, Map<String, NodeMemory> itsNodes) {
    runs.put(runId, run);
    nodes.putAll(itsNodes);
  }

  /** Runs that have not yet expired. */
  public int runsKept() {
    return runs.size();
  }

  private long tick(RunMemory memory, long nowMillis) {
    RunSnapshot snapshot = analysis.tick(memory, nowMillis, baselines::get, switches);
    RunAnalysis.handOver(memory).forEach(handedOver);
    if (snapshot != null) {
      for (BaselineUpdate update : Baselines.updates(snapshot)) {
        baselines.put(update.getKey(), Baselines.learn(baselines.get(update.getKey()), update));
      }
      snapshots.accept(snapshot);
    }
    return RunAnalysis.expired(memory, nowMillis)
        ? Long.MAX_VALUE
        : RunAnalysis.nextTickMillis(memory, nowMillis);
  }
}

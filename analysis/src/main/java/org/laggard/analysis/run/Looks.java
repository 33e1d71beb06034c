package org.laggard.analysis.run;

import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.Freshness;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunMemory;

/**
 * When a run is looked at: as soon as all its nodes have sent again, which they do together. A rank
 * that is stopped waits for no other node, and a node that is late holds a look back only briefly.
 */
final class Looks {
  private Looks() {}

  static void taken(RunMemory memory, long nowMillis) {
    memory.setLookedMillis(nowMillis);
    memory.setAwaitedNodes(
        (int)
            memory.getNodes().values().stream().filter(node -> isAwaited(node, nowMillis)).count());
  }

  static void heard(RunMemory memory, @Nullable NodeDigest known, NodeDigest digest) {
    // What comes just after a look belongs with the records before it.
    long roundMillis = memory.getLookedMillis() + pauseMillis(memory);
    if (digest.getSignals().getStopped() > 0) {
      memory.setAwaitedNodes(0);
    } else if (known != null
        && isAwaited(known, memory.getLookedMillis())
        && known.getAppendMillis() <= roundMillis
        && (digest.getAppendMillis() > roundMillis || digest.getLast())) {
      memory.setAwaitedNodes(memory.getAwaitedNodes() - 1);
    }
  }

  static long dueMillis(RunMemory memory) {
    boolean allHeard = memory.getChanged() && memory.getAwaitedNodes() <= 0;
    return memory.getLookedMillis()
        + pauseMillis(memory)
        + (allHeard ? 0 : memory.getIntervalMillis());
  }

  private static boolean isAwaited(NodeDigest node, long lookedMillis) {
    // A launch host sees no change of pace, and so does not send early.
    return node.getTotal().getRanks() > 0
        && !node.getLast()
        && Freshness.isFresh(lookedMillis - node.getSampledMillis(), node.getIntervalMillis());
  }

  /** The least time between looks, which is that between an agent's records at its quickest. */
  private static long pauseMillis(RunMemory memory) {
    return Math.max(100, memory.getIntervalMillis() / 5);
  }
}

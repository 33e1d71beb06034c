package org.laggard.analysis.run;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.Secrets;
import org.laggard.schemas.Software;
import org.laggard.schemas.state.NodeDigest;

/**
 * Pieces together what a run is from its nodes. No node knows it all: the launch host has seen no
 * library and no step id, and programs that share a job may run on different nodes.
 */
final class Descriptions {
  private static final int MAX_EXECUTABLES = 16;

  private Descriptions() {}

  static RunIdentity identity(List<NodeDigest> nodes) {
    var merged = new RunIdentity();
    RunIdentity fullest = fullest(nodes).getIdentity();
    for (Schema.Field field : RunIdentity.getClassSchema().getFields()) {
      Object value = fullest.get(field.pos());
      for (int i = 0; value == null && i < nodes.size(); i++) {
        value = nodes.get(i).getIdentity().get(field.pos());
      }
      merged.put(field.pos(), value);
    }
    return merged;
  }

  static Software software(List<NodeDigest> nodes) {
    NodeDigest fullest = fullest(nodes);
    Launcher launcher = fullest.getSoftware().getLauncher();
    Map<String, String> settings = fullest.getSoftware().getSettings();
    var executables = new LinkedHashMap<String, Executable>();
    for (NodeDigest node : nodes) {
      if (launcher == Launcher.UNKNOWN) {
        launcher = node.getSoftware().getLauncher();
      }
      // Without ranks, only the launch host knows them.
      if (settings.isEmpty() && !hasRanks(fullest)) {
        settings = node.getSoftware().getSettings();
      }
      // Where any node has ranks, a node without has only seen the script that wraps them.
      if (hasRanks(node) == hasRanks(fullest)) {
        for (Executable executable : node.getSoftware().getExecutables()) {
          executables.putIfAbsent(executable.getName(), executable);
        }
      }
    }
    Software known = fullest.getSoftware();
    return new Software(
        executables.values().stream().limit(MAX_EXECUTABLES).toList(),
        known.getFamily(),
        known.getLibrary(),
        launcher,
        Secrets.scrub(settings)); // A checkpoint of release 0.1.0 holds every value.
  }

  /** The first node among those that have got furthest. */
  private static NodeDigest fullest(List<NodeDigest> nodes) {
    return nodes.stream()
        .max(
            Comparator.comparing((NodeDigest node) -> node.getSoftware().getLibrary() != null)
                .thenComparing(Descriptions::hasRanks))
        .orElseThrow();
  }

  private static boolean hasRanks(NodeDigest node) {
    return node.getTotal().getRanks() > 0;
  }
}

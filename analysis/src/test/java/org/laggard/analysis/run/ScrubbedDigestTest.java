package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.run.ScriptedNode.millisAt;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Switches;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunMemory;

/** Release 0.1.0 sent and kept the value of every setting. */
class ScrubbedDigestTest {
  private static final Map<String, String> SETTINGS =
      Map.of("UCX_TLS", "tcp", "OMPI_MCA_my_token", "hunter2");

  @Test
  void whatAnEarlierAgentSendsIsNotKept() {
    assertThat(digest("n1").toString()).contains("OMPI_MCA_my_token").doesNotContain("hunter2");
  }

  @Test
  void whatAnEarlierCheckpointHoldsIsNotPublished() {
    var analysis = new RunAnalysis(Settings.defaults());
    RunMemory memory = RunAnalysis.newMemory();
    List.of("n1", "n2").forEach(host -> analysis.accept(memory, digest(host)));
    memory.getNodes().values().forEach(node -> node.getSoftware().setSettings(SETTINGS));

    RunSnapshot snapshot = analysis.tick(memory, millisAt(2), key -> null, Switches.UNKNOWN);

    assertThat(snapshot.getReport().getSoftware().getSettings())
        .containsEntry("UCX_TLS", "tcp")
        .containsKey("OMPI_MCA_my_token");
    assertThat(snapshot.toString()).doesNotContain("hunter2");
  }

  private static NodeDigest digest(String host) {
    Sample sample =
        new ScriptedNode(host, 2, host.equals("n1") ? 0 : 1, 1, List.of(0.5)).running(1);
    ScriptedNode.run(sample).getSoftware().setSettings(SETTINGS);
    return new NodeReducer(Settings.defaults())
        .accept(NodeReducer.newMemory(), sample, millisAt(1))
        .digest();
  }
}

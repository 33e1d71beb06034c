package org.laggard.server.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Fabric;

class SwitchListingTest {
  @Test
  void expandsHostListsAndLeavesOutWhatIsAboveAllHosts() throws IOException {
    Fabric fabric =
        SwitchListing.read(
            command ->
                """
                SwitchName=a Level=0 LinkSpeed=1 Nodes=r[1-2]n[08-10],gpu1
                SwitchName=b Level=0 LinkSpeed=1 Nodes=n[9-10,12]
                SwitchName=c Level=0 LinkSpeed=1 Nodes=fat
                SwitchName=pod Level=1 LinkSpeed=1 Nodes=r[1-2]n[08-10],gpu1,n[9-10,12] Switches=a,b
                SwitchName=top Level=2 LinkSpeed=1 Nodes=fat,r[1-2]n[08-10],gpu1,n[9-10,12] Switches=pod,c
                """);

    assertThat(fabric.getLeafOfHost())
        .hasSize(11)
        .containsEntry("r2n09", "a")
        .containsEntry("n9", "b")
        .containsEntry("fat", "c");
    assertThat(fabric.getSwitchesAbove())
        .isEqualTo(Map.of("a", List.of("pod"), "b", List.of("pod")));
  }

  @Test
  void knowsNoSwitchWhereSlurmHasBlocks() throws IOException {
    assertThat(
            SwitchListing.read(command -> "BlockName=b1 BlockIndex=0 Nodes=n[1-18]")
                .getLeafOfHost())
        .isEmpty();
  }
}

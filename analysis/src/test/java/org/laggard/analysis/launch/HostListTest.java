package org.laggard.analysis.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HostListTest {
  @Test
  void expandsSlurmsHostListsAndRefusesAbsurdOnes() {
    assertThat(HostList.expand("n[08-10,7],r[1-2]g[1-2],login"))
        .containsExactly("n08", "n09", "n10", "n7", "r1g1", "r1g2", "r2g1", "r2g2", "login");
    assertThat(HostList.expand("n[1-999999999][1-999999999]")).isEmpty();
    assertThat(HostList.expand("n[1-999999999][2-1]")).isEmpty();
  }
}

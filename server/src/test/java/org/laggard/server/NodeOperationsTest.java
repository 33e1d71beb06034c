package org.laggard.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class NodeOperationsTest {
  @Test
  void takesHostsAsPeopleSaveAndPasteThem() {
    assertThat(NodeOperations.hostNames("\uFEFFn1 \r\n\r\nn2.example.org,n3\u00A0\tn_4"))
        .containsExactly("n1", "n2.example.org", "n3", "n_4");
    assertThat(NodeOperations.hostNames("\n")).isEmpty();
  }

  @Test
  void refusesARangeWhichWouldMatchNoHost() {
    assertThatThrownBy(() -> NodeOperations.hostNames("n[01-16]"))
        .hasMessageContaining("sinfo -h -N");
  }
}

package org.laggard.report.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

class NodeCheckTest {
  @Test
  void failsOnlyTheHostsThatWereFoundBadFirst() {
    List<JobFinding> open = List.of(bad("n3", 30), bad("n1.example.org", 10), bad("n2", 20));

    assertThat(Stream.of("n1", "n2", "n3", "n4").filter(host -> !NodeCheck.of(host, open, 2).fit()))
        .containsExactly("n1", "n2");
  }

  private static JobFinding bad(String host, long second) {
    Finding finding =
        Finding.newBuilder()
            .setId(host)
            .setKind(FindingKind.BAD_NODE)
            .setSeverity(Severity.CRITICAL)
            .setHosts(List.of(host))
            .setSummary("")
            .setAdvice("")
            .setOpenedAt(Instant.ofEpochSecond(second))
            .build();
    return new JobFinding(finding, null, null, null, null);
  }
}

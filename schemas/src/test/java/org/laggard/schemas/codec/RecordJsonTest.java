package org.laggard.schemas.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Neighbour;
import org.laggard.schemas.Severity;

class RecordJsonTest {
  private static final Finding FINDING =
      new Finding(
          "f",
          FindingKind.SLOW_INIT,
          Severity.WARNING,
          List.of("n2"),
          List.of(2),
          "Late.",
          List.of(new Evidence("wait", 4.5, null, "s", null)),
          List.of(),
          "Look.",
          null,
          null,
          Instant.parse("2026-12-25T10:04:23Z"),
          null,
          List.of());

  @Test
  void writesPlainNullsLowerCaseEnumsAndIsoTimes() {
    assertThat(RecordJson.toJson(FINDING).toString())
        .isEqualTo(
            """
            {"id":"f","kind":"slow_init","severity":"warning","hosts":["n2"],"ranks":[2],"summary":"Late.",\
            "evidence":[{"name":"wait","value":4.5,"expected":null,"unit":"s","comparedWith":null}],"code":[],"advice":"Look.",\
            "coreHoursLost":null,"beganAt":null,"openedAt":"2026-12-25T10:04:23Z","resolvedAt":null,"switches":[]}""");
  }

  @Test
  void keepsTheFractionOfAFloat() {
    Neighbour neighbour = Neighbour.newBuilder().setStranger(false).setCores(0.3f).build();

    assertThat(RecordJson.toJson(neighbour).path("cores").toString()).isEqualTo("0.3");
  }

  @Test
  void readsWhatItWrote() {
    assertThat(RecordJson.fromJson(RecordJson.toJson(FINDING), Finding.class)).isEqualTo(FINDING);
  }

  @Test
  void readsAnotherReleasesFields() {
    ObjectNode json = RecordJson.toJson(FINDING).put("kind", "hot_gpu").put("novelty", 1);
    json.remove("ranks");

    Finding read = RecordJson.fromJson(json, Finding.class);

    assertThat(read.getKind()).isEqualTo(FindingKind.UNKNOWN);
    assertThat(read.getRanks()).isEmpty();
  }

  @Test
  void namesARequiredFieldThatIsMissing() {
    ObjectNode json = RecordJson.toJson(FINDING).without("summary");

    assertThatThrownBy(() -> RecordJson.fromJson(json, Finding.class))
        .hasMessageContaining("summary");
  }
}

package org.laggard.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.schemas.UserError;

class TimesTest {
  private final Times times =
      new Times(Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneId.of("Europe/Berlin")));

  @ParameterizedTest
  @CsvSource({
    "90m, 2026-03-10T10:30:00Z",
    "7d, 2026-03-03T12:00:00Z",
    "yesterday, 2026-03-08T23:00:00Z",
    "2026-03-01, 2026-02-28T23:00:00Z",
    "2026-03-01 14:30, 2026-03-01T13:30:00Z",
    "2026-03-01T14:30:00Z, 2026-03-01T14:30:00Z"
  })
  void readsSpansAndLocalTimes(String typed, Instant meant) {
    assertThat(times.start("--since", typed)).isEqualTo(meant);
  }

  @Test
  void aLastDayIsIncluded() {
    assertThat(times.end("--until", "2026-03-01")).isEqualTo("2026-03-01T23:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/03/2026", "2026-02-30", "7", "-2h", ""})
  void refusesWhatItWouldHaveToGuess(String typed) {
    assertThatThrownBy(() -> times.start("--since", typed))
        .isInstanceOf(UserError.class)
        .hasMessageContainingAll("--since", "such as 2h", '"' + typed + '"');
  }
}

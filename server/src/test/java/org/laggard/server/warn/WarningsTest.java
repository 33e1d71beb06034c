package org.laggard.server.warn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Severity;
import org.laggard.server.fixtures.WithLedger;
import org.laggard.server.ledger.WarningLog;

class WarningsTest extends WithLedger {
  private final List<Channel.Warning> sent = new ArrayList<>();
  private boolean down;

  @Test
  void warnsOnceOfAStuckArrayEvenAfterARestart() throws IOException {
    for (String runId : List.of("a", "b")) {
      JobReport task = stuck(runId);
      task.getIdentity().setArrayJobId("800");
      task.setJob("evil\r\nBcc: x");
      add(snapshot(1, task));
    }
    step();
    step();

    assertThat(sent)
        .extracting(Channel.Warning::subject)
        .containsExactly("Job evil\\r\\nBcc: x is stuck");
  }

  @Test
  void warnsOfWasteOnlyOnceItIsMuch() throws IOException {
    Finding imbalance = finding(FindingKind.IMBALANCE, Severity.WARNING);
    add(snapshot(1, with(running("a"), imbalance)));
    step();
    assertThat(sent).isEmpty();

    imbalance.setCoreHoursLost(120.0);
    add(snapshot(2, with(running("a"), imbalance)));
    step();
    assertThat(sent)
        .singleElement()
        .matches(warning -> warning.message().contains("120 core-hours"));
  }

  @Test
  void triesAgainWhatCouldNotBeSent() throws IOException {
    add(snapshot(1, stuck("a")));
    down = true;
    assertThatThrownBy(this::step).isInstanceOf(IOException.class);
    down = false;
    step();

    assertThat(sent).hasSize(1);
  }

  @Test
  void sendsOneUserFiveInAnHourAndNothingOfABacklog() throws IOException {
    IntStream.range(0, 8).forEach(run -> add(snapshot(1, stuck("run" + run))));
    step();
    clock.advance(Duration.ofMinutes(61));
    step();

    assertThat(sent).hasSize(5);
  }

  private static JobReport stuck(String runId) {
    return with(running(runId), finding(FindingKind.STALL, Severity.WARNING, runId));
  }

  private void step() throws IOException {
    var channel =
        new Channel() {
          @Override
          public String name() {
            return "test";
          }

          @Override
          public void send(Warning warning) throws IOException {
            if (down) {
              throw new IOException("down");
            }
            sent.add(warning);
          }
        };
    new Warnings(
            queries,
            new WarningLog(ledger, "test"),
            channel,
            URI.create("http://head1"),
            100,
            clock)
        .step();
  }
}

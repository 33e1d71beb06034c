package org.laggard.agent.code;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Activity;

class SubjectTest {
  private static final long SECOND_NANOS = 1_000_000_000;

  private final Subject subject = new Subject(0);
  private long nowNanos;

  @Test
  void judgesPythonsFunctionsByTheWholeRecordingAndNotItsLastSample() {
    subject.pid = 7;
    for (int second = 0; second < 4; second++) {
      assertThat(take(secondInPython(false))).isNull();
    }
    Readout.Seen last = secondInPython(true);
    Spot flow = Spot.named(Spot.Owner.APPLICATION, "python", "flow", "waves.py", 31);
    last.python.add(new Readout.PythonStack(5, false, List.of(flow)));

    Usage usage = take(last).byFunction().get(flow.function());

    assertThat(usage.activity()).isEqualTo(Activity.COMPUTING);
    assertThat(usage.nanos).isEqualTo(5.0 * SECOND_NANOS);
  }

  private Tallies take(Readout.Seen seen) {
    nowNanos += SECOND_NANOS;
    return subject.take(seen, new OutputRoutines(), true, nowNanos);
  }

  private static Readout.Seen secondInPython(boolean inAPageFault) {
    var seen = new Readout.Seen();
    seen.watchedNanos = SECOND_NANOS;
    Spot interpreter = Spot.unnamed(Spot.Owner.PYTHON, "python3", 0, 0);
    seen.stacks.add(
        new Readout.Stack(0, Activity.COMPUTING, inAPageFault, SECOND_NANOS, List.of(interpreter)));
    return seen;
  }
}

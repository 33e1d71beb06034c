package org.laggard.analysis.detect.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.analysis.simulation.SimulatedNode;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.TcpPath;

/** Six hosts in a ring, two on each switch. */
class SlowSwitchTest {
  private final SimulatedJob job = new SimulatedJob(6, 1);

  @BeforeEach
  void runHealthily() {
    job.switchesOf(2);
    slowBetween((from, to) -> false);
    job.run(10);
    job.transferSeconds = 0.03;
  }

  @Test
  void namesTheUplinkThatAllSlowPathsTake() {
    assertThat(findingWith((from, to) -> (from / 2 == 1) != (to / 2 == 1)).getSummary())
        .endsWith("the uplink of switch s1 is at fault.");
  }

  @Test
  void doesNotTakeOneLateAcknowledgementForAFaultWithinTheSwitch() {
    assertThat(
            findingWith((from, to) -> (from / 2 == 1) != (to / 2 == 1) || (from == 2 && to == 3))
                .getSummary())
        .endsWith("the uplink of switch s1 is at fault.");
  }

  @Test
  void namesTheSwitchAndNotItsHostsWhenPathsWithinItAreSlowToo() {
    Finding finding = findingWith((from, to) -> from / 2 == 1 || to / 2 == 1);

    assertThat(finding.getSummary()).endsWith("; switch s1 is at fault.");
    assertThat(finding.getHosts()).isEmpty();
    assertThat(job.snapshot().getStrikes()).isEmpty();
  }

  @Test
  void stillNamesAHostWhoseOwnLinkIsSlow() {
    Finding finding = findingWith((from, to) -> from == 2 || to == 2);

    assertThat(finding.getHosts()).containsExactly("n2");
    assertThat(finding.getSwitches()).isEmpty();
    assertThat(job.snapshot().getSwitches()).containsExactly("s1");
  }

  @Test
  void namesNoSwitchWhenEveryPathIsSlow() {
    assertThat(findingWith((from, to) -> true).getSwitches()).isEmpty();
  }

  @Test
  void namesTheSwitchOnWhichSeveralPortsCountErrors() {
    job.nodes.forEach(node -> node.gigabitsPerSecond = 200);
    job.run(2);
    job.nodes.subList(4, 6).forEach(node -> node.portErrors = 500);

    assertThat(findingWith((from, to) -> false).getSwitches()).containsExactly("s2");
  }

  private Finding findingWith(BiPredicate<Integer, Integer> slow) {
    slowBetween(slow);
    job.run(14);
    assertThat(job.findings())
        .extracting(Finding::getKind)
        .containsExactly(FindingKind.SLOW_TRANSFER);
    return job.findings().get(0);
  }

  private void slowBetween(BiPredicate<Integer, Integer> slow) {
    for (int i = 0; i < 6; i++) {
      int from = i;
      SimulatedNode node = job.nodes.get(from);
      node.paths =
          Stream.of((from + 1) % 6, (from + 5) % 6)
              .map(to -> new TcpPath(from, to, slow.test(from, to) ? 8_000_000L : 50_000L))
              .toList();
      node.roundTripNanos =
          node.paths.stream().mapToLong(TcpPath::getRoundTripNanos).min().orElseThrow();
    }
  }
}

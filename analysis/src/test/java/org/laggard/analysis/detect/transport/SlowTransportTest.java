package org.laggard.analysis.detect.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.SLOW_TRANSPORT;

import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.analysis.simulation.SimulatedNode;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Rdma;
import org.laggard.schemas.Severity;
import org.laggard.schemas.TcpTotal;
import org.laggard.schemas.TransportTotals;

class SlowTransportTest {
  private static final long BYTES = 200_000_000;

  private final SimulatedJob job = new SimulatedJob(2, 2);
  private long segments = 20_000;

  @BeforeEach
  void spendHalfTheTimeInMpi() {
    job.transferSeconds = 0.05;
  }

  @Test
  void findsTcpWithinANodeOnTheFirstRunAndBoundsItsCost() {
    play(15, this::tcpWithin);

    Finding finding = only(job, SLOW_TRANSPORT);
    assertThat(finding.getSeverity()).isEqualTo(Severity.WARNING);
    assertThat(finding.getHosts()).isEmpty();
    assertThat(finding.getSummary()).contains("within a node", "at most 50%");
    assertThat(finding.getCoreHoursLost() * 3600).isBetween(0.48 * 4 * 15, 0.52 * 4 * 15);
  }

  @Test
  void needsOneSampleOfAShortJob() {
    job.intervalSeconds = 10;
    play(18, this::tcpWithin);
    job.nodes.forEach(node -> node.withinNodeBytes *= 3);
    job.finish();

    assertThat(job.findings()).extracting(Finding::getKind).containsExactly(SLOW_TRANSPORT);
  }

  @Test
  void staysQuietOnLittleTrafficHoweverLongTheRanksWait() {
    segments = 500;
    play(30, this::tcpWithin);
    none(job);
  }

  @Test
  void staysQuietWhenTheJobHardlyWaits() {
    job.transferSeconds = 0.001;
    play(30, this::tcpWithin);
    none(job);
  }

  @Test
  void staysQuietWhenMostMessagesGoAnotherWay() {
    play(
        30,
        ((Consumer<SimulatedNode>) this::tcpWithin).andThen(n -> n.withinNodeBytes += 3 * BYTES));
    none(job);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsTcpPastAPortWhetherOrNotThePortCarriesIt(boolean overInfiniBand) {
    play(30, node -> tcpBetween(node, Rdma.ACTIVE, overInfiniBand ? BYTES + BYTES / 20 : 0));

    Finding finding = only(job, SLOW_TRANSPORT);
    assertThat(finding.getSummary()).contains("between nodes", "active RDMA port");
    assertThat(job.snapshot().getStrikes()).isEmpty();
  }

  @Test
  void staysQuietWhenRdmaCarriesMore() {
    play(30, node -> tcpBetween(node, Rdma.ACTIVE, 10 * BYTES));
    none(job);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n0", "n."})
  void staysQuietWhenANodeHasOnlyEthernet(String hosts) {
    play(30, node -> tcpBetween(node, node.host.matches(hosts) ? Rdma.NONE : Rdma.ACTIVE, 0));
    none(job);
  }

  @Test
  void staysQuietWhereNoAdapterIsCabled() {
    play(30, node -> tcpBetween(node, Rdma.DOWN, 0));
    none(job);
  }

  @Test
  void namesTheHostWhosePortIsDown() {
    play(30, node -> tcpBetween(node, node.host.equals("n1") ? Rdma.DOWN : Rdma.ACTIVE, 0));

    assertThat(only(job, SLOW_TRANSPORT).getHosts()).containsExactly("n1");
    assertThat(job.snapshot().getStrikes()).hasSize(1);
  }

  @Test
  void staysOpenWhileANodeIsSilent() {
    play(15, node -> tcpBetween(node, Rdma.ACTIVE, 0));
    job.nodes.get(1).silent = true;
    play(30, node -> tcpBetween(node, Rdma.ACTIVE, 0));
    only(job, SLOW_TRANSPORT);
  }

  @Test
  void accountsForEarlierRunsBeingFaster() {
    job.transferSeconds = 0.0005;
    job.run(10);
    job.restart();
    job.transferSeconds = 0.05;
    play(40, this::tcpWithin);
    only(job, SLOW_TRANSPORT);
  }

  @Test
  void doesNotHideASlowdownDuringTheRun() {
    play(20, this::tcpWithin);
    job.transferSeconds = 0.5;
    play(30, this::tcpWithin);

    assertThat(job.open())
        .extracting(Finding::getKind)
        .containsExactly(SLOW_TRANSPORT, SLOW_TRANSFER);
  }

  private void play(int seconds, Consumer<SimulatedNode> eachSecond) {
    for (int second = 0; second < seconds; second++) {
      job.nodes.forEach(eachSecond);
      job.run(1);
    }
  }

  private void tcpWithin(SimulatedNode node) {
    add(transport(node, Rdma.NONE).getWithinNode());
    node.withinNodeBytes += BYTES;
  }

  private void tcpBetween(SimulatedNode node, Rdma rdma, long portBytes) {
    add(transport(node, rdma).getBetweenNodes());
    node.betweenNodesBytes += BYTES;
    node.sentBytes += BYTES;
    node.gigabitsPerSecond = rdma == Rdma.ACTIVE ? 100 : 0;
    node.portSentBytes += portBytes;
  }

  private static TransportTotals transport(SimulatedNode node, Rdma rdma) {
    if (node.transport == null) {
      node.transport = new TransportTotals(new TcpTotal(), new TcpTotal(), rdma);
    }
    return node.transport;
  }

  private void add(TcpTotal total) {
    total.setBytes(total.getBytes() + BYTES);
    total.setSegments(total.getSegments() + segments);
  }
}

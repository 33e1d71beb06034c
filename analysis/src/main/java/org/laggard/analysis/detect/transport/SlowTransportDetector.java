package org.laggard.analysis.detect.transport;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.TransportTotals;

/**
 * Messages go over TCP where something faster is at hand: shared memory within a node, or RDMA
 * between nodes. The kernel's counts of the ranks' own connections prove it, so it needs no
 * history. They cannot tell how fast the other transport would be, so the cost is an upper bound.
 */
public final class SlowTransportDetector extends Detector {
  static final Threshold SHARE = new Threshold("slow_transport.share", 0.1, 0.01, 1);

  public SlowTransportDetector() {
    super(
        FindingKind.SLOW_TRANSPORT,
        Course.HABIT,
        List.of(SHARE),
        Set.of(FindingKind.SLOW_TRANSFER));
  }

  @Override
  protected @Nullable NodeTransport measure(NodeInterval node, Memory memory) {
    TransportTotals transport = node.run().getTransport();
    return transport == null
        ? null
        : TransportMeter.measure(node, transport, memory.as(TransportMemory.class));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SlowTransportJudge(moment, votes);
  }

  /**
   * TCP explains why earlier runs were faster, but neither a slow link nor a change in this run.
   */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion slowTransfer, Suspicion cause) {
    boolean fromTheStart =
        slowTransfer.evidence().stream()
            .anyMatch(figure -> "in earlier runs".equals(figure.getComparedWith()));
    return Optional.of(slowTransfer).filter(slow -> !slow.hosts().isEmpty() || !fromTheStart);
  }
}

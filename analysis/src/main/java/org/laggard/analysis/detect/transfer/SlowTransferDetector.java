package org.laggard.analysis.detect.transfer;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;

/**
 * Transfers of one size take longer than they did, in this run or in earlier ones.
 *
 * <p>A late rank leaves its own transfers quick, and a slow network leaves none, so the quickest
 * transfers decide. One slow link among many leaves some quick too; then the mean decides, if a
 * node's own evidence points at a link. Neither counts when messages grew, or when the ranks' extra
 * computing accounts for the extra waiting.
 */
public final class SlowTransferDetector extends Detector {
  public static final Threshold RATIO = new Threshold("slow_transfer.ratio", 3, 2, 1e6);
  static final Threshold SHARE = new Threshold("slow_transfer.share", 0.1, 0.01, 1);

  public SlowTransferDetector() {
    super(
        FindingKind.SLOW_TRANSFER,
        Course.PASSING,
        List.of(RATIO, SHARE),
        Set.of(FindingKind.IMBALANCE, FindingKind.POLLING, FindingKind.CPU_CONTENTION));
  }

  @Override
  protected NodeTransfers measure(NodeInterval node, Memory memory) {
    TransferMeterMemory before = memory.as(TransferMeterMemory.class);
    return new NodeTransfers(
        TransferMeter.measure(before, node.run().getTransfers()), LinkMeter.measure(node, before));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SlowTransferJudge(moment, votes, memory.as(SlowTransferMemory.class));
  }

  /** Ranks that spin through long transfers may crowd each other. */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    return Optional.of(effect)
        .filter(
            crowded ->
                crowded.kind() == FindingKind.CPU_CONTENTION
                    && (crowded.conclusive() || !cause.conclusive()));
  }
}

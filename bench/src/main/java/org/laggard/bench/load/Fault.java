package org.laggard.bench.load;

import org.laggard.schemas.FindingKind;

/** What can be planted in a simulated job, and the finding that it should lead to. */
enum Fault {
  /** One rank takes twice as long over its work. */
  SLOW_RANK(FindingKind.STRAGGLER, 0.55),
  /** One rank is stopped by a signal for a minute, and the others wait. */
  STOPPED_RANK(FindingKind.STALL, 0),
  /** One rank shares its core with a stray process. */
  SHARED_CORE(FindingKind.CPU_CONTENTION, 0.55),
  /** Every transfer takes many times as long. */
  SLOW_NETWORK(FindingKind.SLOW_TRANSFER, 0.12),
  /** One rank comes late to MPI_Init. */
  LATE_RANK(FindingKind.SLOW_INIT, 1);

  private final FindingKind finding;
  private final double pace;

  Fault(FindingKind finding, double pace) {
    this.finding = finding;
    this.pace = pace;
  }

  FindingKind finding() {
    return finding;
  }

  /** The job's speed once the fault has begun, as a share of its speed before. */
  double pace() {
    return pace;
  }
}

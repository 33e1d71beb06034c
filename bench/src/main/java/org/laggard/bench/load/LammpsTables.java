package org.laggard.bench.load;

import static org.laggard.bench.load.LoadJob.RANKS_PER_NODE;

import java.util.ArrayList;
import java.util.List;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Locality;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;

/** A node's tables of calls, transfers and peers, with as many rows as LAMMPS fills. */
final class LammpsTables {
  static final int OPERATIONS_PER_SECOND = 2_400;

  private static final List<String> CALLS =
      List.of(
          "MPI_Send",
          "MPI_Irecv",
          "MPI_Wait",
          "MPI_Sendrecv",
          "MPI_Allreduce",
          "MPI_Bcast",
          "MPI_Barrier",
          "MPI_Reduce",
          "MPI_Scan",
          "MPI_Cart_create",
          "MPI_Comm_free",
          "MPI_Init");
  private static final int[] MESSAGE_SIZE_CLASSES = {0, 3, 11, 12, 13, 14, 15, 16};
  private static final int[] COLLECTIVE_SIZE_CLASSES = {0, 1, 2, 3, 4, 5, 6, 7};
  private static final int PEERS = 32;

  /** The share of transfers in each bucket of durations, from the fastest. */
  private static final double[] SPREAD = {
    .08, .2, .25, .2, .12, .07, .04, .02, .01, .005, .003, .002
  };

  /** On a slow network every transfer falls in this bucket of the spread. */
  private static final int SLOW_BUCKET = 10;

  /** The halo exchange, which is most of the traffic. */
  private static final int HALO_SIZE_CLASS = 15;

  private LammpsTables() {}

  static void fill(RunSample run, LoadJob job, int firstRank, double seconds) {
    double perSecond = (double) OPERATIONS_PER_SECOND * RANKS_PER_NODE;
    double operations = job.progress(seconds) * perSecond;
    double slowed =
        job.fault() == Fault.SLOW_NETWORK ? job.progressWhileFaulty(seconds) * perSecond : 0;
    long mpiNanos = run.getRanks().stream().mapToLong(rank -> rank.getMpiNanos()).sum();
    long bytes = run.getRanks().stream().mapToLong(rank -> rank.getSentBytes()).sum();
    long betweenNodes = job.nodes() == 1 ? 0 : bytes / 4;
    run.setCalls(calls(operations, bytes, mpiNanos));
    run.setTransfers(transfers(job, operations - slowed, slowed));
    run.setWithinNodeBytes(bytes - betweenNodes);
    run.setBetweenNodesBytes(betweenNodes);
    run.setPeers(job.nodes() == 1 ? List.of() : peers(job, firstRank, betweenNodes));
  }

  private static List<CallTotal> calls(double operations, long bytes, long nanos) {
    List<CallTotal> calls = new ArrayList<>();
    for (String call : CALLS) {
      int halvings = calls.size() + 1;
      calls.add(
          new CallTotal(call, (long) operations >> halvings, bytes >> halvings, nanos >> halvings));
    }
    return calls;
  }

  private static List<TransferTotal> transfers(LoadJob job, double quick, double slowed) {
    List<TransferTotal> rows = new ArrayList<>();
    List<Locality> localities =
        job.nodes() == 1
            ? List.of(Locality.WITHIN_NODE)
            : List.of(Locality.WITHIN_NODE, Locality.BETWEEN_NODES);
    for (Locality locality : localities) {
      for (int size : MESSAGE_SIZE_CLASSES) {
        rows.add(row(TransferKind.SEND, Completion.BLOCKING, locality, size));
        rows.add(row(TransferKind.RECEIVE, Completion.WAIT, locality, size));
      }
      rows.add(row(TransferKind.RECEIVE, Completion.BLOCKING, locality, 3));
    }
    for (int size : COLLECTIVE_SIZE_CLASSES) {
      rows.add(row(TransferKind.COLLECTIVE, Completion.BLOCKING, Locality.UNKNOWN, size));
    }
    double weights = rows.stream().mapToDouble(LammpsTables::weight).sum();
    rows.forEach(row -> spread(row, quick * weight(row) / weights, slowed * weight(row) / weights));
    return rows;
  }

  private static TransferTotal row(
      TransferKind kind, Completion completion, Locality locality, int sizeClass) {
    int firstBucket = 9 + sizeClass / 4;
    return new TransferTotal(
        kind, completion, locality, sizeClass, 0L, 0L, 0L, firstBucket, List.of());
  }

  private static void spread(TransferTotal row, double quick, double slowed) {
    List<Long> histogram = new ArrayList<>();
    for (int i = 0; i < SPREAD.length; i++) {
      long count = (long) (quick * SPREAD[i]) + (i == SLOW_BUCKET ? (long) slowed : 0);
      histogram.add(count);
      row.setCount(row.getCount() + count);
      row.setNanos(row.getNanos() + count * (3L << (row.getFirstBucket() + i - 2)));
    }
    row.setBytes(row.getCount() * (3L << row.getSizeClass() >> 2));
    row.setHistogram(histogram);
  }

  private static double weight(TransferTotal row) {
    return row.getSizeClass() == HALO_SIZE_CLASS ? 50 : 1;
  }

  private static List<PeerTraffic> peers(LoadJob job, int firstRank, long bytes) {
    List<PeerTraffic> peers = new ArrayList<>();
    for (int i = 0; i < PEERS; i++) {
      int rank = (firstRank + RANKS_PER_NODE + i) % job.ranks();
      peers.add(new PeerTraffic(rank, bytes / PEERS / 20_000, bytes / PEERS));
    }
    return peers;
  }
}

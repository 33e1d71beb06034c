package org.laggard.analysis.model;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.TransferTotal;
import org.laggard.schemas.state.NodeDigest;

/** A digest's two long tables, packed row after row. Stored state depends on this layout. */
public final class DigestTables {
  private static final int TRANSFER_COLUMNS = 4;
  private static final int PEER_COLUMNS = 3;

  /** A node's completed transfers of one {@link Series}, by its packed form. */
  public record Transfers(int series, long count, long bytes, long nanos) {}

  public record Peer(int rank, long messages, long bytes) {}

  private DigestTables() {}

  public static ByteBuffer packTransfers(List<TransferTotal> rows) {
    long[] cells = new long[rows.size() * TRANSFER_COLUMNS];
    int at = 0;
    for (TransferTotal row : rows) {
      cells[at++] = Series.pack(row);
      cells[at++] = row.getCount();
      cells[at++] = row.getBytes();
      cells[at++] = row.getNanos();
    }
    return Packed.of(cells);
  }

  public static List<Transfers> transfers(NodeDigest node) {
    long[] cells = Packed.longs(node.getTransfers());
    var rows = new ArrayList<Transfers>(cells.length / TRANSFER_COLUMNS);
    for (int at = 0; at < cells.length; at += TRANSFER_COLUMNS) {
      rows.add(new Transfers((int) cells[at], cells[at + 1], cells[at + 2], cells[at + 3]));
    }
    return rows;
  }

  public static ByteBuffer packPeers(List<PeerTraffic> rows) {
    long[] cells = new long[rows.size() * PEER_COLUMNS];
    int at = 0;
    for (PeerTraffic row : rows) {
      cells[at++] = row.getRank();
      cells[at++] = row.getMessages();
      cells[at++] = row.getBytes();
    }
    return Packed.of(cells);
  }

  public static List<Peer> peers(NodeDigest node) {
    long[] cells = Packed.longs(node.getPeers());
    var rows = new ArrayList<Peer>(cells.length / PEER_COLUMNS);
    for (int at = 0; at < cells.length; at += PEER_COLUMNS) {
      rows.add(new Peer((int) cells[at], cells[at + 1], cells[at + 2]));
    }
    return rows;
  }
}

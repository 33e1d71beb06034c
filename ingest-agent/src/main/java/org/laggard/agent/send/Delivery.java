package org.laggard.agent.send;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.log.Complaints;
import org.laggard.agent.node.NodeClock;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Units;
import org.laggard.schemas.codec.Codec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets records to the broker in order, through the spool while it is away. A run's last record
 * holds its totals, so a quarter of the spool is kept for those, and any other only costs detail
 * when it is dropped. One thread calls {@link #step}; any may ask for {@link #health}.
 */
public final class Delivery {
  private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

  /** {@code kept} turns true once the record is acknowledged or spooled, and false if dropped. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Parcel(byte[] record, boolean last, CompletableFuture<Boolean> kept) {}

  /**
   * How delivery is going.
   *
   * @param reached whether the broker has acknowledged anything since the agent started
   * @param problem why the broker cannot be used at present
   */
  public record Health(
      boolean reached,
      @Nullable String problem,
      @Nullable Long clockAheadMillis,
      long spooledBytes,
      long droppedRecords) {}

  private final Broker broker;
  private final Spool spool;
  private final long spoolLimitBytes;
  private final NodeClock clock;
  private final Complaints drops = new Complaints();
  private volatile boolean reached;
  private volatile @Nullable String problem;
  private volatile @Nullable Long clockAheadMillis;

  public Delivery(Broker broker, Path spoolDirectory, long spoolLimitBytes, NodeClock clock)
      throws IOException {
    this.broker = broker;
    this.spool = new Spool(spoolDirectory, clock.bootId());
    this.spoolLimitBytes = spoolLimitBytes;
    this.clock = clock;
  }

  public Health health() {
    return new Health(reached, problem, clockAheadMillis, spool.bytes(), drops.count());
  }

  /** Settles the parcels, and sends one segment of the spool. Returns whether more could go now. */
  boolean step(List<Parcel> fresh) {
    if (spool.isEmpty()) {
      if (!fresh.isEmpty() && send(fresh.stream().map(Parcel::record).toList(), true)) {
        fresh.forEach(parcel -> parcel.kept().complete(true));
      } else {
        shelve(fresh);
      }
      return false;
    }
    shelve(fresh);
    return sendOldestSegment() && !spool.isEmpty();
  }

  /** Settles the parcels without waiting for the broker. */
  void shelve(List<Parcel> parcels) {
    for (Parcel parcel : parcels) {
      parcel.kept().complete(spooled(parcel));
    }
  }

  void drop(String cause) {
    drops.add("A record was dropped, as " + cause + ".");
  }

  private boolean spooled(Parcel parcel) {
    long room = parcel.last() ? spoolLimitBytes : spoolLimitBytes / 4 * 3;
    if (spool.bytes() + Spool.MAX_OVERHEAD_BYTES + parcel.record().length > room) {
      drop("the spool is at its limit of " + Units.bytes((double) spoolLimitBytes));
      return false;
    }
    try {
      spool.append(parcel.record(), parcel.last());
      return true;
    } catch (IOException e) {
      drop("the spool cannot be written (" + e.getMessage() + ")");
      return false;
    }
  }

  private boolean sendOldestSegment() {
    Spool.Segment segment = spool.oldest();
    if (!send(segment.records(), segment.thisBoot())) {
      return false;
    }
    if (segment.damaged()) {
      drop("a spool file is cut short or damaged");
    }
    spool.removeOldest();
    return true;
  }

  private boolean send(List<byte[]> records, boolean thisBoot) {
    try {
      Broker.Receipt receipt =
          broker.send(
              records.stream()
                  .map(bytes -> aged(bytes, thisBoot))
                  .filter(Objects::nonNull)
                  .iterator());
      for (int i = 0; i < receipt.refused(); i++) {
        drop("it is larger than the broker allows");
      }
      if (problem != null) {
        LOG.info("{} is reachable again.", broker);
      }
      reached = true;
      problem = null;
      clockAheadMillis = receipt.clockAheadMillis();
      return true;
    } catch (Broker.UnavailableException e) {
      if (!Objects.equals(e.getMessage(), problem)) {
        LOG.warn(
            "Cannot send to {}, as {}; spooling records until it works.", broker, e.getMessage());
      }
      problem = e.getMessage();
      return false;
    }
  }

  private @Nullable Sample aged(byte[] record, boolean thisBoot) {
    try {
      Sample sample = Codec.decode(record, Sample.class);
      long nowNanos = clock.monotonicNanos();
      // What was read before a reboot is at least as old as this boot, whatever the wall clock
      // says.
      sample.setAgeMillis(
          thisBoot
              ? Math.max(0, nowNanos - sample.getMonotonicNanos()) / 1_000_000
              : Math.max(nowNanos / 1_000_000, clock.wallMillis() - sample.getWallMillis()));
      return sample;
    } catch (Codec.UndecodableException e) {
      drop(String.valueOf(e.getMessage()));
      return null;
    }
  }
}

package org.laggard.agent.send;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.laggard.agent.send.Delivery.Parcel;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;

/** Runs delivery on a thread of its own, so that an absent broker does not delay sampling. */
public final class Outbox implements Outlet, AutoCloseable {
  private static final int MAX_QUEUED_BYTES = 8 << 20;

  /** Longer than one attempt at sending can take. */
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  private static final Parcel END = new Parcel(new byte[0], false, new CompletableFuture<>());

  private final Delivery delivery;
  private final BlockingQueue<Parcel> queue = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_QUEUED_BYTES);
  private final Thread thread = new Thread(this::deliver, "laggard-agent-send");

  private Outbox(Delivery delivery) {
    this.delivery = delivery;
  }

  public static Outbox start(Delivery delivery) {
    var outbox = new Outbox(delivery);
    outbox.thread.setDaemon(true);
    outbox.thread.start();
    return outbox;
  }

  @Override
  public CompletableFuture<Boolean> submit(Sample sample) {
    boolean last = sample.getBody() instanceof RunSample run && run.getLast();
    var parcel = new Parcel(Codec.encode(sample), last, new CompletableFuture<>());
    if (makeRoom(parcel.record().length)) {
      queue.add(parcel);
    } else {
      delivery.drop("too many are waiting to be sent or spooled");
      parcel.kept().complete(false);
    }
    return parcel.kept();
  }

  @Override
  public Delivery.Health health() {
    return delivery.health();
  }

  /** Sends or spools what was submitted. */
  @Override
  public void close() {
    queue.add(END);
    try {
      thread.join(PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits, so that one user's flood of records does not push out the next user's. */
  private boolean makeRoom(int bytes) {
    try {
      return room.tryAcquire(bytes, PATIENCE.toSeconds(), SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void deliver() {
    try {
      boolean more = true;
      boolean ending = false;
      while (!ending) {
        List<Parcel> fresh = take(more);
        ending = fresh.remove(END);
        more = settle(fresh, ending);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<Parcel> take(boolean atOnce) throws InterruptedException {
    var parcels = new ArrayList<Parcel>();
    if (!atOnce) {
      // A spool that waits is retried each second; an empty one needs no attention.
      Parcel first = health().spooledBytes() > 0 ? queue.poll(1, SECONDS) : queue.take();
      if (first != null) {
        parcels.add(first);
      }
    }
    queue.drainTo(parcels);
    return parcels;
  }

  private boolean settle(List<Parcel> fresh, boolean ending) {
    try {
      if (ending && health().problem() != null) {
        delivery.shelve(fresh);
        return false;
      }
      return delivery.step(fresh);
    } catch (RuntimeException e) {
      delivery.drop("sending failed with " + e);
      fresh.forEach(parcel -> parcel.kept().complete(false));
      return false;
    } finally {
      fresh.forEach(parcel -> room.release(parcel.record().length));
    }
  }
}

package org.laggard.agent.send;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Sample;

/** Where samples go. */
public interface Broker {
  /** The message is a clause that says why, and holds no secret. */
  final class UnavailableException extends Exception {
    private static final long serialVersionUID = 1L;

    public UnavailableException(String cause) {
      super(cause);
    }
  }

  /**
   * What the broker made of the samples.
   *
   * @param refused samples that can never be sent, such as for their size
   * @param clockAheadMillis how far this node's clock is ahead of the broker's, if it said
   */
  record Receipt(int refused, @Nullable Long clockAheadMillis) {}

  /**
   * Returns once all are acknowledged. It takes each sample from the iterator at the moment of
   * sending it. After a failure, some may have arrived.
   */
  Receipt send(Iterator<Sample> samples) throws UnavailableException;
}

package org.laggard.agent.send;

import java.util.concurrent.CompletableFuture;
import org.laggard.schemas.Sample;

/** Takes samples off the agent's hands. */
public interface Outlet {
  /** The answer is true once the sample is acknowledged or spooled, and false if it was dropped. */
  CompletableFuture<Boolean> submit(Sample sample);

  Delivery.Health health();
}

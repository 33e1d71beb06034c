package org.laggard.server.ledger;

import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.state.NodeDigest;

/**
 * How to count records that come after the pipeline has forgotten their run. That takes the
 * analysis, which the server does not depend on, so whoever starts the server supplies it.
 *
 * @param supersedes whether a host's digest takes the place of the stored one, which comes second
 */
public record LateRecords(BiPredicate<NodeDigest, NodeDigest> supersedes, Merger merger) {
  public interface Merger {
    /** The snapshot to keep in place of the stored one, or none if that says more. */
    Optional<RunSnapshot> merge(
        RunSnapshot stored, RunSnapshot later, Supplier<List<NodeDigest>> storedDigests);
  }
}

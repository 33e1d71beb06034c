package org.laggard.agent.node;

import org.jspecify.annotations.Nullable;
import org.laggard.schemas.ProcessState;

/**
 * What the kernel knows about one rank's process; null is unknown.
 *
 * @param busyThreads threads that have wanted a core for a good part of the process's life
 */
public record ProcessFacts(
    ProcessState state,
    @Nullable Long cpuNanos,
    @Nullable Long runQueueNanos,
    @Nullable Long writtenBytes,
    int threads,
    int busyThreads,
    @Nullable String allowedCpus) {

  public static final ProcessFacts UNKNOWN =
      new ProcessFacts(ProcessState.UNKNOWN, null, null, null, 1, 1, null);
}

package org.laggard.agent.files;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Opens users' files without letting a user hold the agent up. Java cannot open without blocking,
 * and an owner can make an open wait by taking a lease or by swapping in a FIFO. So another thread
 * opens, the agent waits a limited time in each step for each user, and while an open is stuck no
 * further file of that user is opened.
 */
final class Opener {
  private static final long PATIENCE_NANOS = Duration.ofMillis(300).toNanos();

  private final Executor threads;
  private final Set<Long> busyUids = ConcurrentHashMap.newKeySet();
  private final Map<Long, Long> waitedNanosByUid = new HashMap<>();

  Opener(Executor threads) {
    this.threads = threads;
  }

  void beginStep() {
    waitedNanosByUid.clear();
  }

  /** Empty if the file must be tried again in a later step. */
  Optional<UserFile> open(Path path, FileStatus status) throws IOException {
    long patience = PATIENCE_NANOS - waitedNanosByUid.getOrDefault(status.uid(), 0L);
    if (patience <= 0 || !busyUids.add(status.uid())) {
      return Optional.empty();
    }
    var opened = new CompletableFuture<@Nullable UserFile>();
    long began = System.nanoTime();
    threads.execute(() -> openInto(opened, path, status));
    try {
      return Optional.ofNullable(opened.completeOnTimeout(null, patience, NANOSECONDS).join());
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      waitedNanosByUid.merge(status.uid(), System.nanoTime() - began, Long::sum);
    }
  }

  private void openInto(
      CompletableFuture<@Nullable UserFile> opened, Path path, FileStatus status) {
    try {
      UserFile file;
      try {
        file = UserFile.open(path, status);
      } finally {
        busyUids.remove(status.uid());
      }
      if (!opened.complete(file)) {
        file.close();
      }
    } catch (IOException | RuntimeException e) {
      opened.completeExceptionally(e);
    }
  }
}

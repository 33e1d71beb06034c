package org.laggard.agent.files;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names the files of a directory that anyone may flood. The kernel announces new files, so a job is
 * seen at once however many others lie there. Listings find what it did not announce, and are
 * spread over as many steps as they need.
 */
public final class Arrivals implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Arrivals.class);
  private static final long LISTING_NANOS_PER_STEP = Duration.ofMillis(100).toNanos();
  private static final int STEPS_BETWEEN_LISTINGS = 30;

  private final Path directory;
  private final @Nullable WatchService watcher;
  private @Nullable WatchKey watch;
  private @Nullable DirectoryStream<Path> listing;
  private Iterator<Path> unlisted = Collections.emptyIterator();
  private int stepsUntilListing;

  public Arrivals(Path directory) {
    this.directory = directory;
    this.watcher = newWatcher(directory);
  }

  /** Gives the files that appeared since the last step. */
  public void announced(Consumer<Path> each) {
    if (watch == null || !watch.isValid()) {
      watch = register();
      listSoon();
      return;
    }
    for (WatchEvent<?> event : watch.pollEvents()) {
      if (event.context() instanceof Path name) {
        each.accept(directory.resolve(name));
      } else {
        listSoon();
      }
    }
  }

  /**
   * Goes on with a listing, if one is under way or due, and says whether that has ended it. It
   * names known files too.
   */
  @SuppressWarnings("StreamResourceLeak") // A listing outlives the step; endListing closes it.
  public boolean listed(Consumer<Path> each) throws IOException {
    if (listing == null && stepsUntilListing-- <= 0) {
      listing = Files.newDirectoryStream(directory);
      unlisted = listing.iterator();
      stepsUntilListing = STEPS_BETWEEN_LISTINGS;
    }
    long began = System.nanoTime();
    try {
      while (unlisted.hasNext()) {
        each.accept(unlisted.next());
        if (System.nanoTime() - began > LISTING_NANOS_PER_STEP) {
          return false;
        }
      }
    } catch (DirectoryIteratorException e) {
      endListing();
      throw e.getCause();
    }
    boolean ended = isListing();
    endListing();
    return ended;
  }

  public boolean isListing() {
    return listing != null;
  }

  public void listSoon() {
    stepsUntilListing = 0;
  }

  @Override
  public void close() throws IOException {
    endListing();
    if (watcher != null) {
      watcher.close();
    }
  }

  private void endListing() throws IOException {
    unlisted = Collections.emptyIterator();
    DirectoryStream<Path> ended = listing;
    listing = null;
    if (ended != null) {
      ended.close();
    }
  }

  private @Nullable WatchKey register() {
    try {
      return watcher == null ? null : directory.register(watcher, ENTRY_CREATE);
    } catch (IOException e) {
      return null; // Listing at every step does the same work at a higher cost.
    }
  }

  private static @Nullable WatchService newWatcher(Path directory) {
    try {
      return directory.getFileSystem().newWatchService();
    } catch (IOException e) {
      LOG.info("Listing {} at every step, as it cannot be watched: {}", directory, e.getMessage());
      return null;
    }
  }
}

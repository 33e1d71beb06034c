package org.laggard.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.laggard.agent.log.Complaints;

/** Lets files in from the probe directory, within limits for each user, and deletes them again. */
public final class Intake implements AutoCloseable {
  public static final int MAX_FILES_PER_USER = 8192;
  public static final int MAX_FILES = 4 * MAX_FILES_PER_USER;
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);
  private static final int MAX_POSTPONED = 1024;

  /** Whoever the files are for. */
  public interface Taker {
    /** Returns false to leave the file for a later listing. A file taken must be given back. */
    boolean take(UserFile file, boolean fromListing) throws IOException, MalformedFileException;
  }

  private final Arrivals arrivals;
  private final Opener opener;
  private final Backlog backlog = new Backlog();
  private final Complaints refusals = new Complaints();
  private final Map<Path, UserFile> held = new HashMap<>();
  private final Map<Long, Integer> heldByUid = new HashMap<>();
  private final Set<Path> postponed = new LinkedHashSet<>();
  private final Set<Long> postponedUids = new HashSet<>();
  private final Set<Path> undeletable = new HashSet<>();
  private boolean overLimit;

  public Intake(Path directory, Executor threads) {
    this.arrivals = new Arrivals(directory);
    this.opener = new Opener(threads);
  }

  public void step(Taker taker) throws IOException {
    opener.beginStep();
    List<Path> retries = List.copyOf(postponed);
    postponed.clear();
    postponedUids.clear();
    arrivals.announced(path -> consider(path, taker, false));
    retries.forEach(path -> consider(path, taker, true));
    goOnListing(taker);
  }

  /** Begins a listing now, for files that have not been announced yet. */
  public void list(Taker taker) throws IOException {
    arrivals.listSoon();
    goOnListing(taker);
  }

  /** Whether a limit on files may have kept out a part of some run, which is still to come. */
  public boolean mayHaveSplitRuns() {
    return backlog.mayHaveSplitRuns();
  }

  /** Whether a listing is under way, which may yet find files of a run. */
  public boolean isListing() {
    return arrivals.isListing();
  }

  /** Whether files of this user are known and still to be opened. */
  public boolean isOpening(long uid) {
    return postponedUids.contains(uid);
  }

  public long refusedFiles() {
    return refusals.count();
  }

  /** Takes back a file whose contents are safe elsewhere, and deletes it. */
  public void dispose(UserFile file) {
    held.remove(file.path());
    backlog.release(file);
    heldByUid.computeIfPresent(file.uid(), (uid, count) -> count == 1 ? null : count - 1);
    try (file) {
      file.delete();
    } catch (IOException e) {
      keepOut(file.path());
    }
    if (overLimit) {
      overLimit = false;
      arrivals.listSoon();
    }
  }

  @Override
  public void close() throws IOException {
    for (UserFile file : held.values()) {
      file.close();
    }
    arrivals.close();
  }

  private void goOnListing(Taker taker) throws IOException {
    if (arrivals.listed(path -> consider(path, taker, true))) {
      overLimit |= backlog.endListing();
    }
  }

  private void consider(Path path, Taker taker, boolean fromListing) {
    String name = path.getFileName().toString();
    if (fromListing && backlog.mustWait(name)) {
      return;
    }
    boolean published = name.endsWith(RankFile.SUFFIX) || name.endsWith(".launch");
    try {
      if (published && !held.containsKey(path) && !undeletable.contains(path)) {
        admit(path, taker, fromListing);
      } else if (fromListing && name.endsWith(".tmp")) {
        sweep(path);
      }
    } catch (NoSuchFileException | AccessDeniedException e) {
      // It went, or was closed to the agent, while being looked at.
    } catch (MalformedFileException e) {
      refusals.add("Refused the file " + name + ": " + e.getMessage() + ".");
      unlink(path);
    } catch (IOException e) {
      refusals.add("Could not read the file " + name + ": " + e + ".");
    }
  }

  private void admit(Path path, Taker taker, boolean fromListing)
      throws IOException, MalformedFileException {
    FileStatus status = FileStatus.of(path);
    if (!status.isPlainFile() || status.bytes() == 0) {
      throw new MalformedFileException("it is empty, or not a regular file with one link");
    }
    if (!Files.isReadable(path)) {
      return; // Meant for another user's agent.
    }
    if (held.size() >= MAX_FILES || heldByUid.getOrDefault(status.uid(), 0) >= MAX_FILES_PER_USER) {
      overLimit = true;
      backlog.leaveFile();
      return;
    }
    Optional<UserFile> opened = opener.open(path, status);
    if (opened.isPresent()) {
      offer(opened.get(), taker, fromListing);
    } else if (postponed.size() < MAX_POSTPONED) {
      postponed.add(path);
      postponedUids.add(status.uid());
    } else {
      backlog.leaveFile();
      arrivals.listSoon();
    }
  }

  private void offer(UserFile file, Taker taker, boolean fromListing)
      throws IOException, MalformedFileException {
    boolean taken = false;
    try {
      taken = taker.take(file, fromListing);
      if (!taken) {
        overLimit = true;
        backlog.leaveRunsOf(file.uid());
      }
    } finally {
      if (taken) {
        held.put(file.path(), file);
        backlog.hold(file);
        heldByUid.merge(file.uid(), 1, Integer::sum);
      } else {
        file.close();
      }
    }
  }

  /** A writer that was killed before it could publish its file leaves it under this suffix. */
  private static void sweep(Path path) throws IOException {
    Instant written = Files.getLastModifiedTime(path, NOFOLLOW_LINKS).toInstant();
    if (written.plus(ABANDONED_AFTER).isBefore(Instant.now())
        && Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(path);
    }
  }

  /** Removes the name only: a link's target and a directory's contents are never touched. */
  private void unlink(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      keepOut(path);
    }
  }

  private void keepOut(Path path) {
    if (undeletable.size() < MAX_FILES) {
      undeletable.add(path);
    }
  }
}

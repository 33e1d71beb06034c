package org.laggard.agent.run;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.Intake;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.log.Complaints;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

/**
 * The runs on this node. Each is reported when it is first seen, at its {@link Cadence}, and as
 * soon as it has ended. Its files are deleted only when that last record is safe.
 */
public final class Runs {
  static final int MAX_RUNS_PER_USER = 256;

  /** A run, and how far its reporting has got. */
  private static final class Watched {
    final Run run;
    final Cadence cadence;
    boolean reported;
    boolean awaitsListing;
    int liveRanks;
    double liveCores;

    /** Whether the last record is safe, once it has been sent. */
    @Nullable CompletableFuture<Boolean> ending;

    Watched(Run run, Duration interval) {
      this.run = run;
      this.cadence = new Cadence(run.id(), interval);
    }
  }

  private final String cluster;
  private final Intake intake;
  private final Readers readers;
  private final Memos memos;
  private final Complaints troubles;
  private final Map<String, Watched> byId = new LinkedHashMap<>();
  private final List<UserFile> counted = new ArrayList<>();

  public Runs(
      String cluster, Intake intake, Readers readers, Path memoDirectory, Complaints troubles)
      throws IOException {
    this.cluster = cluster;
    this.intake = intake;
    this.readers = readers;
    this.troubles = troubles;
    this.memos = new Memos(memoDirectory, troubles, readers.nowNanos());
  }

  /** Takes in new files. */
  public void discover() throws IOException {
    intake.step(this::take);
    counted.forEach(intake::dispose);
    counted.clear();
    byId.values().removeIf(watched -> watched.run.files().isEmpty());
    if (!intake.isListing()) {
      byId.values().forEach(watched -> watched.awaitsListing = false);
      if (!intake.mayHaveSplitRuns()) {
        memos.expire(byId.keySet(), readers.nowNanos());
      }
      // Word of a new file may still be on its way, and a run's last record should lack none.
      if (byId.values().stream()
          .anyMatch(watched -> watched.ending == null && watched.run.hasEnded())) {
        intake.list(this::take);
      }
    }
  }

  /** {@code send} answers whether a sample was acknowledged or spooled. */
  public void report(boolean everyRun, Function<RunSample, CompletableFuture<Boolean>> send) {
    for (Watched watched : byId.values()) {
      try {
        // Totals must never shrink, so a run waits until all the files that it has are in.
        if (!watched.awaitsListing && (watched.reported || !intake.isOpening(watched.run.uid()))) {
          report(watched, everyRun, send);
        }
      } catch (RuntimeException e) {
        troubles.add("Could not sample run " + watched.run.id() + ": " + e + ".");
      }
    }
  }

  /** Deletes the files of runs whose last record is safe. */
  public void retire() {
    for (Watched watched : List.copyOf(byId.values())) {
      if (watched.ending != null && watched.ending.getNow(false)) {
        memos.markEnded(watched.run.id());
        watched.run.files().forEach(intake::dispose);
        watched.run.close();
        byId.remove(watched.run.id());
      }
    }
  }

  public void close() {
    byId.values().forEach(watched -> watched.run.close());
  }

  public boolean isEmpty() {
    return byId.isEmpty();
  }

  public int liveRanks() {
    return byId.values().stream().mapToInt(watched -> watched.liveRanks).sum();
  }

  public int liveCores() {
    double cores = byId.values().stream().mapToDouble(watched -> watched.liveCores).sum();
    // Suspended runs and those that took their place may stand for the same cores.
    return (int) Math.min(Math.round(cores), readers.node().getCores());
  }

  private void report(
      Watched watched, boolean evenIfNotDue, Function<RunSample, CompletableFuture<Boolean>> send) {
    Run run = watched.run;
    boolean last =
        run.hasEnded() && !intake.isOpening(run.uid()) && (run.hasSettled(readers) || evenIfNotDue);
    CompletableFuture<Boolean> ending = watched.ending;
    boolean changed = run.glance(readers);
    if (changed) {
      watched.cadence.stopChanged(readers.nowNanos());
    }
    if (run.endSecond(readers, this::jobOf)) {
      watched.cadence.pictureChanged(readers.nowNanos());
    }
    boolean onBeat =
        evenIfNotDue || watched.cadence.isDue(readers.nowNanos(), readers.wallMillis());
    boolean due =
        ending == null ? last || onBeat || !watched.reported : onBeat && !ending.getNow(true);
    if (!due) {
      if (changed) {
        run.remember(readers);
      }
      return;
    }
    List<CoreClaim> otherRuns =
        byId.values().stream()
            .filter(other -> !other.run.id().equals(run.id()))
            .flatMap(other -> other.run.activeClaims().stream())
            .toList();
    RunSample sample = run.sample(readers, last, otherRuns);
    CompletableFuture<Boolean> kept =
        send.apply(sample)
            .whenComplete(
                (safe, failure) -> {
                  if (!safe) {
                    run.countDroppedRecord();
                  }
                });
    List<RankSample> live =
        sample.getRanks().stream()
            .filter(rank -> rank.getProcessState() != ProcessState.GONE)
            .toList();
    watched.liveRanks = live.size();
    watched.liveCores = live.stream().mapToDouble(RankSamples::coreShare).sum();
    watched.reported = true;
    watched.cadence.sent(readers.wallMillis());
    watched.ending = last ? kept : null;
    run.remember(readers);
    if (last) {
      run.rememberEnd(sample, readers.nowNanos());
    }
  }

  private @Nullable String jobOf(int pid) {
    return byId.values().stream()
        .map(watched -> watched.run)
        .filter(run -> run.hasProcess(pid))
        .findFirst()
        .map(Run::name)
        .orElse(null);
  }

  private boolean take(UserFile file, boolean fromListing)
      throws IOException, MalformedFileException {
    if (file.name().endsWith(RankFile.SUFFIX)) {
      RankFile content = readers.rankFile;
      content.load(file::read);
      Map<String, String> facts = content.loadFacts(file::read);
      return join(
          file,
          facts.getOrDefault("run", ""),
          fromListing,
          run -> run.addRank(file, content, facts));
    }
    return join(file, LaunchMarks.tokenOf(file), fromListing, run -> run.addLaunch(file));
  }

  private boolean join(UserFile file, String token, boolean fromListing, Consumer<Run> add)
      throws MalformedFileException {
    if (token.isEmpty()) {
      throw new MalformedFileException("it names no run");
    }
    String id = Description.runId(cluster, file.uid(), token);
    Watched watched = byId.get(id);
    if (watched == null) {
      if (byId.values().stream().filter(w -> w.run.uid() == file.uid()).count()
          >= MAX_RUNS_PER_USER) {
        return false;
      }
      watched = new Watched(new Run(id, file.uid(), memos), readers.interval);
      watched.awaitsListing = fromListing;
      byId.put(id, watched);
      readers.userNames.learn(file.uid(), file.path());
    }
    if (watched.run.hasCounted(file)) {
      counted.add(file);
    } else {
      add.accept(watched.run);
      watched.ending = null;
    }
    return true;
  }
}

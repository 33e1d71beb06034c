package org.laggard.agent.run;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.node.ProcessFacts;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;

/** One rank on this node: its file, its process, and what was last known of it. */
final class Rank {
  /** A listing of locks can miss one that moves meanwhile. */
  private static final int PID_LOOKUPS = 3;

  private static final int READS_BETWEEN_AFFINITIES = 10;
  private static final double CROWDED_SHARE = 0.1;

  private final UserFile file;
  private final int executable;
  private final Cores cores;
  private RankSample latest;
  private int pid;
  private int lookups;
  private int readsUntilAffinity;
  private int worldSize;
  private boolean recorded;

  /** {@code remembered} is the rank's sample from before a restart of the agent, or a blank one. */
  Rank(UserFile file, int executable, Cores cores, RankSample remembered) {
    this.file = file;
    this.executable = executable;
    this.cores = cores;
    this.latest = remembered;
  }

  /** Null for a rank whose number is not known yet, or whose MPI the probe does not know. */
  @Nullable RankSample sample() {
    return recorded ? latest : null;
  }

  /** 0 unless the process is alive and known. */
  int livePid() {
    return latest.getProcessState() == ProcessState.GONE ? 0 : pid;
  }

  int worldSize() {
    return worldSize;
  }

  void read(Readers readers, Tables tables) {
    boolean alive = file.isLocked();
    if (alive && pid == 0 && lookups++ < PID_LOOKUPS) {
      pid = readers.lockHolder(file);
    }
    long now = readers.nowNanos();
    RankFile content = readers.rankFile();
    try {
      content.load(file::read);
    } catch (IOException | MalformedFileException e) {
      tables.addGap(GapReason.UNREADABLE_FILE, 1);
      loseSight(alive);
      return;
    }
    RankSample sample = RankSamples.of(content, alive, now, latest);
    sample.setCalls(tables.add(content));
    sample.setExecutable(executable);
    worldSize = content.worldSize();
    recorded = content.rank() >= 0 && !content.hasGap(GapReason.UNKNOWN_MPI);
    boolean visible = alive && pid > 0;
    addProcess(
        sample,
        visible
            ? readers.processes().read(pid, now - sample.getStartedNanos(), settledCpus())
            : ProcessFacts.UNKNOWN,
        readers.node().getCores());
    if (sample.getPhase() != RankPhase.RUNNING || hasWaitedForACore(sample)) {
      readsUntilAffinity = 0;
    }
    latest = sample;
  }

  /**
   * Null when the affinity is to be read again. A change that matters shows as waiting for a core.
   */
  private @Nullable String settledCpus() {
    if (readsUntilAffinity-- > 0) {
      return latest.getAllowedCpus();
    }
    readsUntilAffinity = READS_BETWEEN_AFFINITIES;
    return null;
  }

  private boolean hasWaitedForACore(RankSample sample) {
    Long before = latest.getRunQueueNanos();
    Long now = sample.getRunQueueNanos();
    return before == null
        || now == null
        || now - before > CROWDED_SHARE * (sample.getElapsedNanos() - latest.getElapsedNanos());
  }

  /** What cannot be read any more, as the process is gone, stays as it last was. */
  private void addProcess(RankSample sample, ProcessFacts process, int nodeCores) {
    boolean seen = process.allowedCpus() != null;
    if (process.state() != ProcessState.UNKNOWN) {
      sample.setProcessState(process.state());
    }
    sample.setCpuNanos(highest(latest.getCpuNanos(), process.cpuNanos()));
    sample.setRunQueueNanos(highest(latest.getRunQueueNanos(), process.runQueueNanos()));
    sample.setWrittenBytes(highest(latest.getWrittenBytes(), process.writtenBytes()));
    sample.setThreads(seen ? process.threads() : Math.max(1, latest.getThreads()));
    sample.setAllowedCpus(seen ? process.allowedCpus() : latest.getAllowedCpus());
    // A guess made without seeing the process gives way to what is seen.
    int settled = latest.getAllowedCpus() == null ? 0 : latest.getCores();
    sample.setCores(
        seen || settled == 0 ? Math.max(settled, cores.of(process, nodeCores)) : settled);
  }

  private void loseSight(boolean alive) {
    if (recorded) {
      latest =
          RankSample.newBuilder(latest)
              .setInProgress(null)
              .setPhase(alive ? RankPhase.UNKNOWN : RankPhase.DIED)
              .setProcessState(alive ? ProcessState.UNKNOWN : ProcessState.GONE)
              .build();
    }
  }

  private static @Nullable Long highest(@Nullable Long before, @Nullable Long now) {
    return now == null || (before != null && before > now) ? before : now;
  }
}

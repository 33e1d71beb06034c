package org.laggard.agent.run;

import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.code.CallSites;
import org.laggard.agent.code.RankState;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.node.ProcessFacts;
import org.laggard.agent.node.ProcessReader;
import org.laggard.agent.node.Topology;
import org.laggard.schemas.Cells;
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

  /** Between glances further apart than this, the agent was away. */
  private static final long ABSENCE_NANOS = Duration.ofSeconds(3).toNanos();

  /**
   * What a glance found.
   *
   * @param counts false for a rank that is gone, or is stopped while its clock does not run
   * @param changed whether the rank has just stopped or gone on
   * @param stoppedNanos since the glance before
   */
  record Glance(boolean counts, boolean changed, long stoppedNanos) {}

  private final UserFile file;
  private final int executable;
  private final Cores cores;
  private final String launch;
  private final StoppedTime stoppedTime;
  private RankSample latest;
  private List<String> freezerFiles = List.of();
  private @Nullable Pulse pulse;
  private Ties ties = Ties.WHOLE_JOB;
  private boolean stopped;
  private long seenAliveNanos;
  private long lastCallNanos;
  private long residentBytes;
  private int siteRows;
  private boolean hasNewSites;
  private int number = -1;
  private int pid;
  private int lookups;
  private int readsUntilAffinity;
  private int worldSize;
  private boolean recorded;

  /** {@code remembered} is the rank's sample from before a restart of the agent, or a blank one. */
  Rank(UserFile file, int executable, Map<String, String> facts, RankSample remembered) {
    this.file = file;
    this.executable = executable;
    this.cores = Cores.declaredIn(facts);
    this.launch = facts.getOrDefault("world", "");
    this.latest = remembered;
    this.stoppedTime = new StoppedTime(remembered);
    this.stopped = remembered.getProcessState() == ProcessState.STOPPED;
  }

  /** Null for a rank whose number is not known yet, or whose MPI the probe does not know. */
  @Nullable RankSample sample() {
    return recorded ? latest : null;
  }

  /** 0 unless the process is alive and known. */
  int livePid() {
    return latest.getProcessState() == ProcessState.GONE ? 0 : pid;
  }

  UserFile file() {
    return file;
  }

  boolean hasLeftInit() {
    return latest.getInitLeftNanos() != null;
  }

  /** The same for all ranks of one MPI_COMM_WORLD. */
  String launch() {
    return launch;
  }

  boolean isActive() {
    return !stopped && latest.getProcessState() != ProcessState.GONE;
  }

  /** A rank whose mask has narrowed keeps the cores that it had, wherever they were. */
  CoreClaim claim(Topology topology) {
    BitSet allowed = allowedCores(latest, topology);
    return new CoreClaim(
        latest.getCores(),
        allowed.cardinality() < latest.getCores() ? topology.coresOf(null) : allowed);
  }

  private BitSet allowedCores(RankSample sample, Topology topology) {
    String seen = sample.getAllowedCpus();
    return topology.coresOf(seen != null ? seen : cores.cpusAtInit());
  }

  /** As of the latest glance. */
  long residentBytes() {
    return residentBytes;
  }

  int worldSize() {
    return worldSize;
  }

  /** A cheap look in every step, and before {@link #read}: is the process alive, and stopped? */
  Glance glance(Readers readers) {
    residentBytes = 0;
    if (!file.isLocked()) {
      return new Glance(false, false, 0);
    }
    if (pid == 0 && lookups++ < PID_LOOKUPS) {
      pid = readers.lockHolder(file);
      findFreezers(readers);
    }
    long now = readers.nowNanos();
    long sinceNanos = now - seenAliveNanos;
    boolean wasStopped = stopped;
    seenAliveNanos = now;
    ProcessReader.Standing process = readers.processes.standing(pid);
    residentBytes = process.residentBytes();
    stopped = isStopped(process.state(), readers);
    if (!stopped && !wasStopped) {
      return new Glance(true, false, 0);
    }
    long nanos;
    if (stopped == wasStopped && sinceNanos <= ABSENCE_NANOS) {
      nanos = clockRuns() ? sinceNanos : 0;
      stoppedTime.add(nanos, latest);
    } else {
      nanos = takeStock(readers, wasStopped, sinceNanos);
    }
    return new Glance(!stopped || clockRuns(), stopped != wasStopped, nanos);
  }

  /**
   * After a glance, fills a cell with so much time since the last pulse. False if it is not
   * running.
   */
  boolean takePulse(Readers readers, long nanos, byte[] cells, int at) {
    if (latest.getProcessState() == ProcessState.GONE) {
      return false;
    }
    RankFile content = readers.rankFile;
    long now = readers.nowNanos();
    try {
      content.loadThreads(file::read);
    } catch (IOException | MalformedFileException e) {
      return false; // The next record says so.
    }
    Pulse before = pulse;
    number =
        content.initLeftNanos() > 0 && !content.hasGap(GapReason.UNKNOWN_MPI) ? content.rank() : -1;
    hasNewSites |= content.siteRows() != siteRows;
    siteRows = content.siteRows();
    pulse = Pulse.of(content, now, pid > 0 ? readers.processes.runQueueNanos(pid) : 0);
    if (before == null || content.initLeftNanos() == 0 || seenAliveNanos < now - nanos) {
      return false;
    }
    pulse.write(before, (double) nanos, stopped, cells, at);
    return true;
  }

  /** By the cell of its latest pulse. Null unless it has left MPI_Init. */
  @Nullable RankState state(byte[] cells, int at) {
    return number < 0
        ? null
        : new RankState(
            number,
            file.isLocked() ? livePid() : 0,
            Cells.get(cells, at + Cells.BUSY),
            Cells.get(cells, at + Cells.OPERATIONS));
  }

  void tellNewSites(Readers readers, CallSites sites) {
    if (hasNewSites && livePid() > 0) {
      hasNewSites = false;
      try {
        readers.rankFile.load(file::read);
        sites.learn(readers.rankFile, pid);
      } catch (IOException | MalformedFileException ignored) {
        // The next record says so.
      }
    }
  }

  Ties ties() {
    return ties;
  }

  void read(Readers readers, CallTables tables, CallSites sites) {
    if (load(readers, tables)) {
      sites.add(readers.rankFile, RankSamples.mainThread(readers.rankFile).site());
    }
    stoppedTime.writeTo(latest);
    findFreezers(readers);
  }

  /** At either end of a stop, or after an absence. Returns the time stopped since the last look. */
  private long takeStock(Readers readers, boolean wasStopped, long sinceNanos) {
    RankSample before = latest;
    load(readers, new CallTables());
    long nanos = Math.min(sinceNanos, latest.getElapsedNanos() - before.getElapsedNanos());
    if (sinceNanos > ABSENCE_NANOS) {
      nanos -= StoppedTime.awakeNanos(before, latest);
      nanos = Math.max(0, wasStopped ? nanos : Math.min(nanos, seenAliveNanos - lastCallNanos));
    } else if (!stopped) {
      nanos = 0;
    }
    stoppedTime.add(nanos, stopped ? latest : before);
    stoppedTime.writeTo(latest);
    return nanos;
  }

  private boolean clockRuns() {
    return latest.getPhase() == RankPhase.RUNNING || latest.getPhase() == RankPhase.IN_FINALIZE;
  }

  private boolean isStopped(ProcessState state, Readers readers) {
    return switch (state) {
      case STOPPED -> true;
      case SLEEPING, DISK_WAIT -> freezerFiles.stream().anyMatch(readers::saysFrozen);
      default -> false;
    };
  }

  private void findFreezers(Readers readers) {
    if (livePid() > 0) {
      freezerFiles = readers.controlGroups.freezerFiles(pid);
    }
  }

  /** Returns whether the readers now hold its file. */
  private boolean load(Readers readers, CallTables tables) {
    boolean alive = file.isLocked();
    long now = readers.nowNanos();
    RankFile content = readers.rankFile;
    try {
      content.load(file::read);
    } catch (IOException | MalformedFileException e) {
      tables.addGap(GapReason.UNREADABLE_FILE, 1);
      loseSight(alive);
      return false;
    }
    RankSample sample = RankSamples.of(content, alive, alive ? now : seenAliveNanos, latest);
    lastCallNanos = content.lastCallNanos();
    sample.setCalls(tables.add(content));
    sample.setExecutable(executable);
    // The collectives with which an ensemble ends do not make its members peers.
    if (sample.getPhase() == RankPhase.RUNNING) {
      ties = Ties.of(content);
    }
    if (sample.getCompletions() == latest.getCompletions() && content.finalizedNanos() == 0) {
      sample.setTeams(content.teams());
    }
    worldSize = content.worldSize();
    recorded = content.rank() >= 0 && !content.hasGap(GapReason.UNKNOWN_MPI);
    boolean visible = alive && pid > 0;
    addProcess(
        sample,
        visible
            ? readers.processes.read(pid, now - sample.getStartedNanos(), settledCpus())
            : ProcessFacts.UNKNOWN,
        readers.topology());
    if (sample.getPhase() != RankPhase.RUNNING || hasWaitedForACore(sample)) {
      readsUntilAffinity = 0;
    }
    latest = sample;
    return true;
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
  private void addProcess(RankSample sample, ProcessFacts process, Topology topology) {
    boolean seen = process.allowedCpus() != null;
    if (process.state() != ProcessState.UNKNOWN) {
      sample.setProcessState(stopped ? ProcessState.STOPPED : process.state());
    }
    sample.setCpuNanos(highest(latest.getCpuNanos(), process.cpuNanos()));
    sample.setRunQueueNanos(highest(latest.getRunQueueNanos(), process.runQueueNanos()));
    sample.setWrittenBytes(highest(latest.getWrittenBytes(), process.writtenBytes()));
    sample.setThreads(seen ? process.threads() : Math.max(1, latest.getThreads()));
    sample.setAllowedCpus(seen ? process.allowedCpus() : latest.getAllowedCpus());
    // A guess gives way to what is seen, and so does a mask from before MPI_Init bound the rank.
    boolean tentative =
        latest.getAllowedCpus() == null || (seen && latest.getInitLeftNanos() == null);
    int settled = tentative ? 0 : latest.getCores();
    int allowed = allowedCores(sample, topology).cardinality();
    sample.setCores(seen || settled == 0 ? Math.max(settled, cores.of(process, allowed)) : settled);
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

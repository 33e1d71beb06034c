package org.laggard.agent.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.code.CodeWatch;
import org.laggard.agent.code.RankState;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.run.Memos.Kind;
import org.laggard.agent.run.Memos.Memo;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;

/**
 * One run's files on this node. Each sample is summed afresh from all of them, ended or not, and
 * from the totals of files that were deleted when the run had seemed to end here.
 */
final class Run {
  /** With the limits on tables, this keeps a record within a broker's default limit of 1 MB. */
  static final int MAX_RANKS = 2048;

  private final String id;
  private final long uid;
  private final Memos memos;
  private final long[] countedMarks;
  private final List<RankSample> beforeRestart;
  private final Description description = new Description();
  private final List<UserFile> files = new ArrayList<>();
  private final List<Rank> ranks = new ArrayList<>();
  private final LaunchMarks launch = new LaunchMarks();
  private final AtomicLong droppedRecords = new AtomicLong();
  private final TransportWatch transport = new TransportWatch();
  private final CoreShares coreShares;
  private final SecondsLog seconds = new SecondsLog();
  private final Picture picture = new Picture();
  private final CodeWatch code;
  private final NeighbourWatch neighbours = new NeighbourWatch();
  private int ranksOverLimit;
  private long allStoppedNanos;
  private long peakMemoryBytes;

  Run(String id, long uid, Memos memos) {
    this.id = id;
    this.uid = uid;
    this.memos = memos;
    this.code = new CodeWatch(uid);
    Memo ended = memos.read(id, Kind.ENDED);
    Memo live = memos.read(id, Kind.LIVE);
    this.countedMarks = ended == null ? new long[0] : ended.fileMarks();
    this.beforeRestart = live == null ? List.of() : live.sample().getRanks();
    this.coreShares = new CoreShares(live == null ? null : live.sample());
    if (ended != null) {
      RunSample sample = ended.sample();
      notePeakMemory(sample.getPeakMemoryBytes());
      description.resume(sample.getIdentity(), sample.getSoftware(), !sample.getRanks().isEmpty());
    }
    if (live != null) {
      live.sample().getGaps().forEach(gap -> droppedRecords.addAndGet(gap.getCount()));
      allStoppedNanos = live.sample().getAllStoppedNanos();
      notePeakMemory(live.sample().getPeakMemoryBytes());
    }
  }

  String id() {
    return id;
  }

  long uid() {
    return uid;
  }

  List<UserFile> files() {
    return files;
  }

  /** Whether the file's contents are in the totals already. */
  boolean hasCounted(UserFile file) {
    return Arrays.binarySearch(countedMarks, file.mark()) >= 0;
  }

  void addRank(UserFile file, RankFile content, Map<String, String> facts) {
    files.add(file);
    if (ranks.size() >= MAX_RANKS) {
      ranksOverLimit++;
      return;
    }
    RankSample known =
        beforeRestart.stream()
            .filter(rank -> rank.getPid() == content.pid())
            .filter(rank -> rank.getInitEnteredNanos() == content.initEnteredNanos())
            .findFirst()
            .orElseGet(RankSample::new);
    ranks.add(new Rank(file, description.addRank(facts, content.family()), facts, known));
  }

  void addLaunch(UserFile file) {
    files.add(file);
    launch.add(file);
  }

  /** Safe to call from any thread. */
  void countDroppedRecord() {
    droppedRecords.incrementAndGet();
  }

  List<CoreClaim> activeClaims() {
    return coreShares.activeClaims();
  }

  boolean hasEnded() {
    return files.stream().noneMatch(UserFile::isLocked);
  }

  /** Call it in every step. Returns whether a rank has stopped or gone on. */
  boolean glance(Readers readers) {
    long shortestNanos = Long.MAX_VALUE;
    boolean changed = false;
    for (Rank rank : ranks) {
      Rank.Glance glance = rank.glance(readers);
      changed |= glance.changed();
      if (glance.counts()) {
        shortestNanos = Math.min(shortestNanos, glance.stoppedNanos());
      }
    }
    allStoppedNanos += shortestNanos == Long.MAX_VALUE ? 0 : shortestNanos;
    notePeakMemory(ranks.stream().mapToLong(Rank::residentBytes).sum());
    return changed;
  }

  private void notePeakMemory(@Nullable Long bytes) {
    peakMemoryBytes = bytes == null ? peakMemoryBytes : Math.max(peakMemoryBytes, bytes);
  }

  /** Call it after each glance. Returns whether the picture has changed. */
  boolean endSecond(Readers readers, IntFunction<@Nullable String> jobOfPid) {
    byte[] cells = seconds.add(ranks, readers);
    if (cells == null) {
      return false;
    }
    boolean changed = seconds.isRunning() && picture.changesWith(cells);
    var states = new ArrayList<RankState>();
    var delayedPids = new ArrayList<Integer>();
    for (int i = 0; i < ranks.size(); i++) {
      RankState state = ranks.get(i).state(cells, i * Cells.BYTES);
      if (state != null) {
        states.add(state);
        ranks.get(i).tellNewSites(readers, code.sites);
        if (Cells.get(cells, i * Cells.BYTES + Cells.DELAYED) >= NeighbourWatch.CROWDED_SHARE) {
          delayedPids.add(state.pid());
        }
      }
    }
    code.step(readers.stackReaders, states, changed, readers.nowNanos());
    neighbours.step(readers, uid, delayedPids, this::hasProcess, jobOfPid);
    return changed;
  }

  boolean hasProcess(int pid) {
    return ranks.stream().anyMatch(rank -> rank.livePid() == pid);
  }

  /** What its owner knows it by. */
  String name() {
    RunIdentity identity = description.identity(id, uid, null);
    return Objects.requireNonNullElse(
        identity.getSchedulerJobId(), Objects.requireNonNullElse(identity.getName(), id));
  }

  /** Once it has ended: whether all is in for its last record. */
  boolean hasSettled(Readers readers) {
    return code.finish(readers.nowNanos());
  }

  void close() {
    code.close();
  }

  /** Ask {@link #hasEnded} first, so that a last sample is read from files that are final. */
  RunSample sample(Readers readers, boolean last, List<CoreClaim> otherRuns) {
    var sample = new RunSample();
    sample.setPaths(List.of());
    var tables = new CallTables();
    RunSample earlier = earlier();
    sample.setLaunch(
        launch.read(
            description, tables, readers.nowNanos(), earlier == null ? null : earlier.getLaunch()));
    code.sites.clear();
    ranks.forEach(rank -> rank.read(readers, tables, code.sites));
    var rankSamples = new ArrayList<>(coreShares.deal(ranks, readers.topology(), otherRuns));
    int worldSize = ranks.stream().mapToInt(Rank::worldSize).max().orElse(0);
    if (earlier != null) {
      tables.add(earlier);
      rankSamples.addAll(earlier.getRanks());
      worldSize = Math.max(worldSize, Objects.requireNonNullElse(earlier.getWorldSize(), 0));
    }
    tables.addGap(GapReason.UNREADABLE_FILE, ranksOverLimit);
    tables.addGap(GapReason.SPOOL_FULL, droppedRecords.get());
    tables.writeTo(sample);
    sample.setIdentity(description.identity(id, uid, readers.userNames.nameOf(uid)));
    sample.setSoftware(description.software());
    sample.setWorldSize(worldSize > 0 ? worldSize : null);
    sample.setRanks(RankSamples.oneForEachRank(rankSamples).stream().limit(MAX_RANKS).toList());
    sample.setSeconds(seconds.take(ranks, sample.getRanks()));
    sample.setCrews(Crews.assign(sample.getRanks(), ties()));
    sample.setAllStoppedNanos(
        Math.min(
            allStoppedNanos + (earlier == null ? 0 : earlier.getAllStoppedNanos()),
            sample.getRanks().stream().mapToLong(RankSample::getStoppedNanos).max().orElse(0)));
    sample.setNode(readers.node());
    sample.setNodeCpus(readers.topology().cpuCount());
    sample.setUnsharedFraction(coreShares.unsharedFraction());
    sample.setCode(code.describe(sample.getRanks(), readers.nowNanos()));
    sample.setNeighbours(neighbours.latest());
    sample.setPeakMemoryBytes(peakMemoryBytes > 0 ? peakMemoryBytes : null);
    sample.setLast(last);
    addSurroundings(sample, readers);
    return sample;
  }

  /** Notes what a restarted agent could not work out from the files. */
  void remember(Readers readers) {
    RunSample live =
        RunSample.newBuilder()
            .setIdentity(description.identity(id, uid, null))
            .setSoftware(description.software())
            .setNode(readers.node())
            .setRanks(rankSamples())
            .setAllStoppedNanos(allStoppedNanos)
            .setPeakMemoryBytes(peakMemoryBytes)
            .setUnsharedFraction(coreShares.unsharedFraction())
            .setGaps(List.of(new Gap(GapReason.SPOOL_FULL, droppedRecords.get())))
            .build();
    memos.write(Kind.LIVE, live, List.of(), readers.nowNanos());
  }

  void rememberEnd(RunSample last, long nowNanos) {
    memos.write(Kind.ENDING, last, files, nowNanos);
  }

  private @Nullable RunSample earlier() {
    Memo ended = countedMarks.length == 0 ? null : memos.read(id, Kind.ENDED);
    return ended == null ? null : ended.sample();
  }

  private Map<Integer, Ties> ties() {
    Map<Integer, Ties> byNumber = new HashMap<>();
    for (Rank rank : ranks) {
      RankSample sample = rank.sample();
      if (sample != null) {
        byNumber.put(sample.getRank(), rank.ties());
      }
    }
    return byNumber;
  }

  private List<RankSample> rankSamples() {
    return ranks.stream().map(Rank::sample).filter(Objects::nonNull).toList();
  }

  private void addSurroundings(RunSample sample, Readers readers) {
    boolean spansNodes =
        Objects.requireNonNullElse(sample.getWorldSize(), 0) > sample.getRanks().size();
    sample.setTransport(transport.read(readers, ranks, uid, spansNodes));
    List<Integer> pids = ranks.stream().map(Rank::livePid).filter(pid -> pid > 0).sorted().toList();
    if (!pids.isEmpty()) {
      sample.setQuotaThrottledNanos(readers.controlGroups.quotaThrottledNanos(pids.get(0)));
      if (spansNodes) {
        sample.setPaths(readers.roundTrips.paths(pids, uid));
        sample.getPaths().stream()
            .findFirst()
            .ifPresent(path -> sample.setLowestRoundTripNanos(path.getRoundTripNanos()));
      }
    }
  }
}

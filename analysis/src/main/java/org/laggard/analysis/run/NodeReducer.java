package org.laggard.analysis.run;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.launch.LaunchReducer;
import org.laggard.analysis.model.DigestTables;
import org.laggard.analysis.model.FileTimes;
import org.laggard.analysis.model.Names;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Secrets;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeMemory;
import org.laggard.schemas.state.PhaseCounts;

/**
 * The first stage, by run and host: boils a node's ranks down to a digest of fixed size, so that
 * the work for a run grows with its nodes and not with its ranks.
 */
public final class NodeReducer implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Duration KEEP_AFTER_LAST = Duration.ofMinutes(2);
  private static final Duration KEEP_WHILE_SILENT = Duration.ofHours(6);
  private static final Reduced REPEAT = new Reduced(null, null);

  private final Settings settings;

  public NodeReducer(Settings settings) {
    this.settings = settings;
  }

  /** Both are null for a repeated or overtaken sample, and the detail is null for most others. */
  public record Reduced(@Nullable NodeDigest digest, @Nullable NodeDetail detail) {}

  public static NodeMemory newMemory() {
    return NodeMemory.newBuilder().build();
  }

  /** When the memory may be dropped, unless another sample comes. */
  public static long expiresAtMillis(NodeMemory memory) {
    return memory.getExpiresAtMillis();
  }

  public Reduced accept(NodeMemory memory, Sample sample, long appendMillis) {
    if (!(sample.getBody() instanceof RunSample run) || !isNews(memory, sample)) {
      return REPEAT;
    }
    setClock(memory, sample, appendMillis - sample.getAgeMillis());
    memory.setAgentStartMillis(sample.getAgentStartMillis());
    memory.setSequence(sample.getSequence());
    memory.setExpiresAtMillis(
        appendMillis + (run.getLast() ? KEEP_AFTER_LAST : KEEP_WHILE_SILENT).toMillis());
    if (run.getRanks().size() != memory.getRanks()) {
      restartRankHistory(memory, run.getRanks().size());
    }
    memory.setSamples(memory.getSamples() + 1);
    HeatColumns.extend(memory.getHeat(), run, sample.getIntervalMillis());
    return new Reduced(
        digest(memory, sample, run, appendMillis),
        NodeDetails.isDue(memory, run) ? NodeDetails.of(memory, sample, run) : null);
  }

  private static boolean isNews(NodeMemory memory, Sample sample) {
    return new Edition(sample.getAgentStartMillis(), sample.getSequence())
        .isAfter(new Edition(memory.getAgentStartMillis(), memory.getSequence()));
  }

  private static void setClock(NodeMemory memory, Sample sample, long sampledMillis) {
    long offsetMillis = sampledMillis - sample.getMonotonicNanos() / 1_000_000;
    // A new agent may mean a reboot, after which the monotonic clock starts over.
    boolean sameClock = sample.getAgentStartMillis() == memory.getAgentStartMillis();
    memory.setClockOffsetMillis(
        sameClock ? Math.min(offsetMillis, memory.getClockOffsetMillis()) : offsetMillis);
  }

  /** History is kept by position in the list of ranks, which a new rank shifts. */
  private static void restartRankHistory(NodeMemory memory, int ranks) {
    memory.setRanks(ranks);
    memory.setSamples(0);
    memory.setMarks(new ArrayList<>());
    memory.setHeat(HeatColumns.blank());
  }

  private NodeDigest digest(NodeMemory memory, Sample sample, RunSample run, long appendMillis) {
    Thresholds thresholds =
        settings.forJob(run.getIdentity().getPartition(), Names.application(run.getSoftware()));
    RunSpan span = RunSpan.of(sample, run);
    var digest = new NodeDigest();
    digest.setCluster(sample.getCluster());
    digest.setHost(sample.getHost());
    digest.setAgentStartMillis(sample.getAgentStartMillis());
    digest.setSequence(sample.getSequence());
    digest.setAppendMillis(appendMillis);
    digest.setSampledMillis(appendMillis - sample.getAgeMillis());
    digest.setClockOffsetMillis(memory.getClockOffsetMillis());
    digest.setIntervalMillis(sample.getIntervalMillis());
    digest.setLast(run.getLast());
    digest.setIdentity(run.getIdentity());
    digest.setSoftware(Secrets.scrub(run.getSoftware()));
    digest.setWorldSize(run.getWorldSize());
    digest.setStartedNanos(span.startedNanos());
    digest.setWallSeconds(span.seconds());
    digest.setPhases(phases(run.getRanks()));
    digest.setRankRanges(RankRanges.of(run.getRanks()));
    digest.setTotal(UsefulTime.total(memory, run));
    digest.setAllStoppedSeconds(run.getAllStoppedNanos() / 1e9);
    digest.setRecent(UsefulTime.recent(memory, run.getRanks()));
    digest.setFileIo(FileTimes.ofRanks(run.getRanks()));
    digest.setFiles(OrdinaryFileTime.ofNode(run));
    digest.setCode(run.getCode());
    digest.setNeighbours(run.getNeighbours());
    digest.setPeakMemoryBytes(run.getPeakMemoryBytes());
    digest.setCalls(run.getCalls());
    digest.setTransfers(DigestTables.packTransfers(run.getTransfers()));
    digest.setWithinNodeBytes(run.getWithinNodeBytes());
    digest.setBetweenNodesBytes(run.getBetweenNodesBytes());
    digest.setPeers(DigestTables.packPeers(run.getPeers()));
    digest.setGaps(run.getGaps());
    digest.setLaunch(LaunchReducer.reduce(sample));
    digest.setSignals(
        Detectors.RUNNER.measure(memory.getWatch(), run, sample.getMonotonicNanos(), thresholds));
    return digest;
  }

  private static PhaseCounts phases(List<RankSample> ranks) {
    var counts = new PhaseCounts();
    for (RankSample rank : ranks) {
      switch (rank.getPhase()) {
        case IN_INIT -> counts.setInInit(counts.getInInit() + 1);
        case RUNNING, UNKNOWN -> counts.setRunning(counts.getRunning() + 1);
        case IN_FINALIZE, FINALIZED -> counts.setFinalizing(counts.getFinalizing() + 1);
        case EXITED -> counts.setExited(counts.getExited() + 1);
        case ABORTED, DIED -> counts.setFailed(counts.getFailed() + 1);
      }
    }
    return counts;
  }
}

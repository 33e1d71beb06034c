package org.laggard.agent.run;

import static org.laggard.agent.run.CallTables.plus;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.RankFile.ThreadRow;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.codec.Codec;

/** Turns the counters in a rank's file into its sample. */
final class RankSamples {
  /** A polling loop whose last poll is older than this has been left. */
  private static final long RECENT_POLL_NANOS = Duration.ofMillis(250).toNanos();

  private static final ThreadRow NO_CALLS = new ThreadRow(0, 0, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  /** More than a program makes as it starts. */
  private static final int REGULAR_COLLECTIVES = 16;

  static {
    Codec.trustRecords(); // Copying a record needs it, and may come before any encoding.
  }

  private RankSamples() {}

  /**
   * @param aliveNanos when the process was last seen alive. It is read before the file, so that a
   *     pause of the agent is never booked as MPI time
   * @param previous the rank's sample before this one, below which its times do not fall
   */
  static RankSample of(RankFile file, boolean alive, long aliveNanos, RankSample previous) {
    var sample = new RankSample();
    sample.setRank(file.rank());
    sample.setPid(file.pid());
    sample.setPhase(phase(file.phase(), alive));
    sample.setProcessState(alive ? ProcessState.UNKNOWN : ProcessState.GONE);
    sample.setStartedNanos(file.startedNanos());
    sample.setInitEnteredNanos(file.initEnteredNanos());
    file.readTotals(sample);
    RankFile.SentBytes sent = file.sentBytes();
    sample.setSentBytes(plus(sent.unplaced(), plus(sent.withinNode(), sent.betweenNodes())));
    if (file.phase() != RankPhase.IN_INIT && file.initLeftNanos() > 0) {
      sample.setInitLeftNanos(file.initLeftNanos());
      setTimes(sample, file, aliveNanos, previous);
    }
    return sample;
  }

  /** In rank order. A script that launches twice uses each rank number twice: those are summed. */
  static List<RankSample> oneForEachRank(List<RankSample> samples) {
    var byRank = new TreeMap<Integer, RankSample>();
    samples.stream()
        .sorted(Comparator.comparingLong(RankSample::getInitEnteredNanos))
        .forEach(sample -> byRank.merge(sample.getRank(), sample, RankSamples::sum));
    return List.copyOf(byRank.values());
  }

  /** The thread that stands for the rank, as {@code common/rank_file.h} has it. */
  static ThreadRow mainThread(RankFile file) {
    ThreadRow main = NO_CALLS;
    for (int row = 0; row < file.threadRows(); row++) {
      ThreadRow thread = file.thread(row);
      boolean regular = Math.max(thread.collectives(), main.collectives()) >= REGULAR_COLLECTIVES;
      boolean leads =
          regular
              ? thread.collectives() > main.collectives()
              : thread.operations() > main.operations();
      main = row == 0 || leads ? thread : main;
    }
    return main;
  }

  static double coreShare(RankSample rank) {
    Double share = rank.getCoreShare();
    return share != null ? share : rank.getCores();
  }

  private static RankPhase phase(RankPhase written, boolean alive) {
    return switch (written) {
      case IN_INIT, RUNNING, IN_FINALIZE -> alive ? written : RankPhase.DIED;
      case FINALIZED -> alive ? written : RankPhase.EXITED;
      case ABORTED -> written;
      default -> alive ? RankPhase.UNKNOWN : RankPhase.DIED;
    };
  }

  private static void setTimes(
      RankSample sample, RankFile file, long aliveNanos, RankSample previous) {
    long lastSignOfLife =
        Math.max(
            Math.max(aliveNanos, file.lastCallNanos()),
            file.initLeftNanos() + previous.getElapsedNanos());
    ThreadRow main = mainThread(file);
    for (int row = 0; row < file.threadRows(); row++) {
      sample.setFailedPolls(plus(sample.getFailedPolls(), file.thread(row).failedPolls()));
    }
    long until = file.endedNanos() > 0 ? file.endedNanos() : lastSignOfLife;
    long finalizedNanos =
        file.phase() == RankPhase.IN_FINALIZE ? lastSignOfLife : file.finalizedNanos();
    long inFinalize = Math.max(0, finalizedNanos - until);
    long elapsed = Math.max(previous.getElapsedNanos(), until + inFinalize - file.initLeftNanos());
    long mpi =
        Math.min(elapsed, Math.max(previous.getMpiNanos(), main.mpiNanos(until) + inFinalize));
    sample.setElapsedNanos(elapsed);
    sample.setMpiNanos(mpi);
    sample.setOrdinaryIo(OrdinaryFiles.read(file, main.enteredNanos(), until));
    sample.setPollingNanos(
        Math.min(mpi, Math.max(previous.getPollingNanos(), main.pollingNanos())));
    if (sample.getPhase() == RankPhase.RUNNING) {
      CallInProgress call = inProgress(file, main, until);
      sample.setInProgress(call != null ? call : fileCallOfAnyThread(file, until));
    } else if (sample.getPhase() == RankPhase.IN_FINALIZE) {
      sample.setInProgress(new CallInProgress("MPI_Finalize", inFinalize, false, null, null, null));
    }
  }

  /** A helper thread may be parked in a receive for good, but not in a write. */
  private static @Nullable CallInProgress fileCallOfAnyThread(RankFile file, long now) {
    for (int row = 0; row < file.threadRows(); row++) {
      CallInProgress call = inProgress(file, file.thread(row), now);
      if (call != null && call.getCall().startsWith("MPI_File_")) {
        return call;
      }
    }
    return null;
  }

  private static @Nullable CallInProgress inProgress(RankFile file, ThreadRow thread, long now) {
    boolean polling =
        thread.pollingSinceNanos() > 0
            && (thread.inCall() || now - thread.enteredNanos() < RECENT_POLL_NANOS);
    if (!(polling || thread.inCall()) || thread.call() < 0 || thread.call() >= file.callRows()) {
      return null;
    }
    boolean collective = thread.communicator() != 0;
    return new CallInProgress(
        file.callName(thread.call()),
        Math.max(0, now - (polling ? thread.pollingSinceNanos() : thread.enteredNanos())),
        polling,
        thread.peer() >= 0 ? thread.peer() : null,
        collective ? thread.communicator() : null,
        collective ? thread.sequence() : null);
  }

  /** Start-up is that of the first launch, and the present state that of the latest. */
  private static RankSample sum(RankSample first, RankSample latest) {
    RankSample sum = RankSample.newBuilder(latest).build();
    sum.setStartedNanos(first.getStartedNanos());
    sum.setInitEnteredNanos(first.getInitEnteredNanos());
    sum.setInitLeftNanos(
        first.getInitLeftNanos() != null ? first.getInitLeftNanos() : latest.getInitLeftNanos());
    sum.setElapsedNanos(plus(first.getElapsedNanos(), latest.getElapsedNanos()));
    sum.setMpiNanos(plus(first.getMpiNanos(), latest.getMpiNanos()));
    sum.setPollingNanos(plus(first.getPollingNanos(), latest.getPollingNanos()));
    sum.setStoppedNanos(plus(first.getStoppedNanos(), latest.getStoppedNanos()));
    sum.setStoppedInMpiNanos(plus(first.getStoppedInMpiNanos(), latest.getStoppedInMpiNanos()));
    if (sum.getElapsedNanos() > 0) {
      double coreNanos =
          coreShare(first) * first.getElapsedNanos() + coreShare(latest) * latest.getElapsedNanos();
      sum.setCoreShare(coreNanos / sum.getElapsedNanos());
      sum.setCores(Math.max(1, (int) coreShare(sum)));
    }
    sum.setCalls(plus(first.getCalls(), latest.getCalls()));
    sum.setFailedPolls(plus(first.getFailedPolls(), latest.getFailedPolls()));
    sum.setOperations(plus(first.getOperations(), latest.getOperations()));
    sum.setCompletions(plus(first.getCompletions(), latest.getCompletions()));
    sum.setCollectives(plus(first.getCollectives(), latest.getCollectives()));
    sum.setSentBytes(plus(first.getSentBytes(), latest.getSentBytes()));
    sum.setFileOperations(plus(first.getFileOperations(), latest.getFileOperations()));
    sum.setFileBytes(plus(first.getFileBytes(), latest.getFileBytes()));
    sum.setFileNanos(plus(first.getFileNanos(), latest.getFileNanos()));
    sum.setOrdinaryIo(OrdinaryFiles.sum(first.getOrdinaryIo(), latest.getOrdinaryIo()));
    sum.setCpuNanos(sum(first.getCpuNanos(), latest.getCpuNanos()));
    sum.setRunQueueNanos(sum(first.getRunQueueNanos(), latest.getRunQueueNanos()));
    sum.setWrittenBytes(sum(first.getWrittenBytes(), latest.getWrittenBytes()));
    return sum;
  }

  private static @Nullable Long sum(@Nullable Long first, @Nullable Long latest) {
    if (first == null || latest == null) {
      return first == null ? latest : first;
    }
    return plus(first, latest);
  }
}

package org.laggard.schemas.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.Completion;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.Locality;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.TaskStart;
import org.laggard.schemas.Team;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;

/**
 * Reads the rows of a sample's long tables, field by field in the order of today's schema. Avro's
 * own reader makes three indirect calls for each field, and takes three times as long.
 */
final class SampleRows {
  /** By the schema of one row. */
  static final Map<Schema, ValueReader<?>> READERS =
      Map.of(
          RankSample.getClassSchema(), SampleRows::rank,
          TaskStart.getClassSchema(), SampleRows::task,
          CallTotal.getClassSchema(), SampleRows::call,
          TransferTotal.getClassSchema(), SampleRows::transfer,
          PeerTraffic.getClassSchema(), SampleRows::peer);

  /** A damaged count must not allocate much. */
  private static final int MOST_ROOM = 256;

  private static final RankPhase[] PHASES = RankPhase.values();
  private static final ProcessState[] STATES = ProcessState.values();
  private static final TransferKind[] KINDS = TransferKind.values();
  private static final Completion[] COMPLETIONS = Completion.values();
  private static final Locality[] LOCALITIES = Locality.values();

  private SampleRows() {}

  static <T> List<T> list(Decoder in, ValueReader<T> item) throws IOException {
    long count = in.readArrayStart();
    var items = new ArrayList<T>((int) Math.min(count, MOST_ROOM));
    for (; count > 0; count = in.arrayNext()) {
      for (long i = 0; i < count; i++) {
        items.add(item.read(in));
      }
    }
    return items;
  }

  private static RankSample rank(Decoder in) throws IOException {
    var rank = new RankSample();
    rank.setRank(in.readInt());
    rank.setPid(in.readInt());
    rank.setExecutable(in.readInt());
    rank.setPhase(PHASES[in.readEnum()]);
    rank.setStartedNanos(in.readLong());
    rank.setInitEnteredNanos(in.readLong());
    rank.setInitLeftNanos(longOrNull(in));
    rank.setElapsedNanos(in.readLong());
    rank.setMpiNanos(in.readLong());
    rank.setPollingNanos(in.readLong());
    rank.setCalls(in.readLong());
    rank.setFailedPolls(in.readLong());
    rank.setOperations(in.readLong());
    rank.setCompletions(in.readLong());
    rank.setCollectives(in.readLong());
    rank.setSentBytes(in.readLong());
    rank.setFileOperations(in.readLong());
    rank.setFileBytes(in.readLong());
    rank.setFileNanos(in.readLong());
    rank.setOrdinaryIo(isPresent(in) ? files(in) : null);
    rank.setInProgress(isPresent(in) ? inProgress(in) : null);
    rank.setCrew(in.readInt());
    rank.setTeams(isPresent(in) ? list(in, SampleRows::team) : null);
    rank.setProcessState(STATES[in.readEnum()]);
    rank.setCpuNanos(longOrNull(in));
    rank.setRunQueueNanos(longOrNull(in));
    rank.setWrittenBytes(longOrNull(in));
    rank.setStoppedNanos(in.readLong());
    rank.setStoppedInMpiNanos(in.readLong());
    rank.setThreads(in.readInt());
    rank.setCores(in.readInt());
    rank.setCoreShare(isPresent(in) ? in.readDouble() : null);
    rank.setAllowedCpus(isPresent(in) ? in.readString() : null);
    return rank;
  }

  private static FileCounters files(Decoder in) throws IOException {
    var files = new FileCounters();
    files.setReadBytes(in.readLong());
    files.setWrittenBytes(in.readLong());
    files.setReads(in.readInt());
    files.setWrites(in.readInt());
    files.setSyncs(in.readInt());
    files.setReadNanos(in.readLong());
    files.setWriteNanos(in.readLong());
    files.setSyncNanos(in.readLong());
    files.setPendingNanos(longOrNull(in));
    files.setWriting(in.readBoolean());
    files.setStoppedNanos(in.readLong());
    return files;
  }

  private static CallInProgress inProgress(Decoder in) throws IOException {
    var call = new CallInProgress();
    call.setCall(in.readString());
    call.setElapsedNanos(in.readLong());
    call.setPolling(in.readBoolean());
    call.setPeer(isPresent(in) ? in.readInt() : null);
    call.setCommunicator(longOrNull(in));
    call.setCollectiveSequence(longOrNull(in));
    return call;
  }

  private static Team team(Decoder in) throws IOException {
    return new Team(in.readInt(), in.readInt());
  }

  private static TaskStart task(Decoder in) throws IOException {
    var task = new TaskStart();
    task.setRank(in.readInt());
    task.setStartedNanos(in.readLong());
    task.setEnded(in.readBoolean());
    return task;
  }

  private static CallTotal call(Decoder in) throws IOException {
    return new CallTotal(in.readString(), in.readLong(), in.readLong(), in.readLong());
  }

  private static TransferTotal transfer(Decoder in) throws IOException {
    var transfer = new TransferTotal();
    transfer.setKind(KINDS[in.readEnum()]);
    transfer.setCompletion(COMPLETIONS[in.readEnum()]);
    transfer.setLocality(LOCALITIES[in.readEnum()]);
    transfer.setSizeClass(in.readInt());
    transfer.setCount(in.readLong());
    transfer.setBytes(in.readLong());
    transfer.setNanos(in.readLong());
    transfer.setFirstBucket(in.readInt());
    transfer.setHistogram(list(in, Decoder::readLong));
    return transfer;
  }

  private static PeerTraffic peer(Decoder in) throws IOException {
    return new PeerTraffic(in.readInt(), in.readLong(), in.readLong());
  }

  private static @Nullable Long longOrNull(Decoder in) throws IOException {
    return isPresent(in) ? in.readLong() : null;
  }

  private static boolean isPresent(Decoder in) throws IOException {
    int branch = in.readIndex();
    if (branch != 0 && branch != 1) {
      throw new IOException("an optional field has branch " + branch);
    }
    return branch == 1;
  }
}

package org.laggard.agent.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.Completion;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.Locality;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.Team;
import org.laggard.schemas.TransferKind;

/**
 * A copy of the parts in use of one rank's file, whose layout {@code common/rank_file.h} describes.
 * One instance is loaded with file after file. The owner can have written anything: whatever passes
 * {@link #load} gives known enum values and counters that are not negative.
 */
public final class RankFile {
  public static final String SUFFIX = ".rank";
  public static final int BYTES = 282_624;
  public static final int DURATION_BUCKETS = 44;

  private static final TransferKind[] KINDS = TransferKind.values();
  private static final Completion[] COMPLETIONS = Completion.values();
  private static final Locality[] LOCALITIES = Locality.values();

  private static final long MAGIC = 0x4b4e41524747414cL;
  private static final int VERSION = 1;
  private static final int PARTNERS = 96;
  private static final int PARTNER_SLOTS = 8;
  private static final int TICK_SHIFT = 30;
  private static final int TOTALS = 256;
  private static final int FACTS = 384;
  private static final int CALL_NAME_BYTES = 40;
  private static final int LARGEST_SIZE_CLASS = 63;

  /** Any real instant is earlier, and sums and differences of such instants cannot overflow. */
  private static final long LATEST_NANOS = 1L << 61;

  private record Table(int countAt, int offset, int rowBytes, int capacity) {
    int at(int row) {
      return offset + row * rowBytes;
    }
  }

  private static final Table THREADS = new Table(36, 8192, 128, 64);
  private static final Table CALLS = new Table(40, 16_384, 64, 512);
  private static final Table PEERS = new Table(44, 49_152, 24, 1024);
  private static final Table TRANSFERS = new Table(48, 73_728, 384, 480);
  private static final Table TEAMS = new Table(52, 258_048, 16, 256);
  private static final Table SITES = new Table(160, 263_424, 24, 800);
  private static final int LIBRARIES = 262_144;

  /** Fills a buffer from its position to its limit, from the same offsets of a file. */
  public interface Source {
    void read(ByteBuffer into) throws IOException, MalformedFileException;
  }

  public record ThreadRow(
      long mpiClock,
      long enteredNanos,
      int call,
      int peer,
      long communicator,
      long sequence,
      long pollingSinceNanos,
      long pollingNanos,
      long failedPolls,
      long operations,
      long collectives,
      long dozedNanos,
      int site) {
    public boolean inCall() {
      return (mpiClock & 1) != 0;
    }

    public long mpiNanos(long nowNanos) {
      return (mpiClock >> 1) + (inCall() ? nowNanos : 0);
    }
  }

  public record TransferKey(
      TransferKind kind, Completion completion, Locality locality, int sizeClass) {
    // A record's own two methods go through method handles, which the agent's JVM is slow at.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof TransferKey key
          && key.kind == kind
          && key.completion == completion
          && key.locality == locality
          && key.sizeClass == sizeClass;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Never stored.
    public int hashCode() {
      return ((sizeClass * 31 + kind.ordinal()) * 31 + completion.ordinal()) * 31
          + locality.ordinal();
    }
  }

  public record TransferRow(TransferKey key, long count, long bytes, long nanos) {}

  public record Site(String call, String library, long offset, long address, long nanos) {}

  public record SentBytes(long unplaced, long withinNode, long betweenNodes) {}

  private final ByteBuffer copy = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final LongBuffer words = copy.asLongBuffer();

  public void load(Source file) throws IOException, MalformedFileException {
    load(file, THREADS, CALLS, PEERS, TRANSFERS, TEAMS, SITES);
    if (siteRows() > 0) {
      fetch(file, LIBRARIES, SITES.offset());
    }
  }

  /** Only the header, the totals and the threads, which is cheap enough for every second. */
  public void loadThreads(Source file) throws IOException, MalformedFileException {
    load(file, THREADS);
  }

  /** Row counts are read before their rows, as the probe publishes them the other way round. */
  private void load(Source file, Table... tables) throws IOException, MalformedFileException {
    fetch(file, 0, FACTS);
    if (copy.getLong(0) != MAGIC) {
      throw new MalformedFileException("it is not a rank file");
    }
    if (copy.getInt(8) != VERSION) {
      throw new MalformedFileException("its version, " + copy.getInt(8) + ", is unknown");
    }
    for (Table table : tables) {
      if (rows(table) < 0 || rows(table) > table.capacity()) {
        throw new MalformedFileException("a table has more rows than fit");
      }
      fetch(file, table.offset(), table.at(rows(table)));
    }
  }

  /** No fact ever changes, so {@link #load} leaves them out. */
  public Map<String, String> loadFacts(Source file) throws IOException, MalformedFileException {
    fetch(file, FACTS, THREADS.offset());
    return Facts.parse(copy.slice(FACTS, THREADS.offset() - FACTS));
  }

  public RankPhase phase() {
    return named(RankPhase.values(), copy.getInt(12));
  }

  /** Negative while unknown. */
  public int rank() {
    return copy.getInt(16);
  }

  /** Not positive while unknown. */
  public int worldSize() {
    return copy.getInt(20);
  }

  public int pid() {
    return copy.getInt(24);
  }

  public MpiFamily family() {
    return named(MpiFamily.values(), copy.getInt(28));
  }

  @SuppressWarnings("EnumOrdinal") // The file holds the ordinals of the schema, which only grows.
  public boolean hasGap(GapReason reason) {
    return (copy.getInt(32) & (1 << reason.ordinal())) != 0;
  }

  public long startedNanos() {
    return instant(56);
  }

  public long initEnteredNanos() {
    return instant(64);
  }

  public long initLeftNanos() {
    return instant(72);
  }

  public long endedNanos() {
    return instant(80);
  }

  /** 0 until MPI_Finalize returns, and in a file of release 0.1.0. */
  public long finalizedNanos() {
    return instant(88);
  }

  /** When any thread last entered a call. */
  public long lastCallNanos() {
    long latest = 0;
    for (int row = 0; row < threadRows(); row++) {
      latest = Math.max(latest, instant(THREADS.at(row) + 8));
    }
    return latest;
  }

  /** Fills in the totals that a sample holds just as they stand here. */
  public void readTotals(RankSample sample) {
    sample.setOperations(counter(TOTALS));
    sample.setCompletions(counter(TOTALS + 8));
    sample.setCollectives(counter(TOTALS + 16));
    sample.setFileOperations(counter(TOTALS + 48));
    sample.setFileBytes(counter(TOTALS + 56));
    sample.setFileNanos(counter(TOTALS + 64));
  }

  /** Null if the probe does not watch it. The call in progress is left to the caller. */
  public @Nullable FileCounters ordinaryIo() {
    if (ordinaryCallInProgress() == 0) {
      return null;
    }
    var io = new FileCounters();
    io.setReadBytes(counter(TOTALS + 72));
    io.setWrittenBytes(counter(TOTALS + 80));
    io.setReadNanos(instant(TOTALS + 88));
    io.setWriteNanos(instant(TOTALS + 96));
    io.setSyncNanos(instant(TOTALS + 104));
    io.setReads(copy.getInt(TOTALS + 112));
    io.setWrites(copy.getInt(TOTALS + 116));
    io.setSyncs(copy.getInt(TOTALS + 120));
    return io;
  }

  public int ordinaryCallInProgress() {
    return copy.getInt(TOTALS + 124);
  }

  public SentBytes sentBytes() {
    return new SentBytes(counter(TOTALS + 24), counter(TOTALS + 32), counter(TOTALS + 40));
  }

  public int threadRows() {
    return rows(THREADS);
  }

  public ThreadRow thread(int row) {
    int at = THREADS.at(row);
    return new ThreadRow(
        copy.getLong(at),
        instant(at + 8),
        copy.getInt(at + 16),
        copy.getInt(at + 20),
        copy.getLong(at + 24),
        counter(at + 32),
        instant(at + 40),
        counter(at + 48),
        counter(at + 56),
        counter(at + 64),
        counter(at + 72),
        counter(at + 80),
        copy.getInt(at + 88));
  }

  /** Those that it belongs to; null if the file does not list them all. */
  public @Nullable List<Team> teams() {
    return rows(TEAMS) == 0 || rows(TEAMS) == TEAMS.capacity() ? null : teamsUsedSince(0);
  }

  public List<Team> teamsUsedSince(long nanos) {
    var teams = new ArrayList<Team>();
    for (int row = 0; row < rows(TEAMS); row++) {
      int at = TEAMS.at(row);
      if (instant(at + 8) >= nanos) {
        teams.add(new Team(copy.getInt(at), copy.getInt(at + 4)));
      }
    }
    return teams;
  }

  /** About when it last entered a collective or finished a message. */
  public long latestTieNanos() {
    long latest = 0;
    for (int row = 0; row < rows(TEAMS); row++) {
      latest = Math.max(latest, instant(TEAMS.at(row) + 8));
    }
    for (int slot = 0; slot < PARTNER_SLOTS; slot++) {
      latest =
          Math.max(
              latest, copy.getLong(PARTNERS + slot * Long.BYTES) >>> Integer.SIZE << TICK_SHIFT);
    }
    return latest;
  }

  /** Some of the ranks that it has exchanged messages with since about then. */
  public List<Integer> partnersSince(long nanos) {
    var ranks = new ArrayList<Integer>();
    for (int slot = 0; slot < PARTNER_SLOTS; slot++) {
      long partner = copy.getLong(PARTNERS + slot * Long.BYTES);
      if ((int) partner > 0 && partner >>> Integer.SIZE >= nanos >> TICK_SHIFT) {
        ranks.add((int) partner - 1);
      }
    }
    return ranks;
  }

  public int callRows() {
    return rows(CALLS);
  }

  public CallTotal call(int row) {
    int at = CALLS.at(row) + CALL_NAME_BYTES;
    return new CallTotal(callName(row), counter(at), counter(at + 8), counter(at + 16));
  }

  /** The name up to its first byte that no C identifier holds. */
  public String callName(int row) {
    byte[] name = new byte[CALL_NAME_BYTES];
    copy.get(CALLS.at(row), name);
    int length = 0;
    while (length < name.length
        && (name[length] == '_' || Character.isLetterOrDigit(name[length]))) {
      length++;
    }
    return new String(name, 0, length, US_ASCII);
  }

  /** Row 0 is no place. */
  public int siteRows() {
    return rows(SITES);
  }

  public Site site(int row) {
    int at = SITES.at(row);
    int call = Short.toUnsignedInt(copy.getShort(at + 20));
    int name = Math.min(LIBRARIES + Short.toUnsignedInt(copy.getShort(at + 22)), SITES.offset());
    int end = name;
    while (end < SITES.offset() && copy.get(end) != 0) {
      end++;
    }
    return new Site(
        call < callRows() ? callName(call) : "",
        UTF_8.decode(copy.slice(name, end - name)).toString(),
        Integer.toUnsignedLong(copy.getInt(at + 16)),
        copy.getLong(at),
        counter(at + 8));
  }

  public int peerRows() {
    return rows(PEERS);
  }

  public PeerTraffic peer(int row) {
    int at = PEERS.at(row);
    return new PeerTraffic(
        (int) Math.min(counter(at), Integer.MAX_VALUE), counter(at + 8), counter(at + 16));
  }

  public int transferRows() {
    return rows(TRANSFERS);
  }

  public TransferRow transfer(int row) {
    int at = TRANSFERS.at(row);
    var key =
        new TransferKey(
            named(KINDS, copy.get(at)),
            named(COMPLETIONS, copy.get(at + 1)),
            named(LOCALITIES, copy.get(at + 2)),
            Math.min(Byte.toUnsignedInt(copy.get(at + 3)), LARGEST_SIZE_CLASS));
    return new TransferRow(key, counter(at + 8), counter(at + 16), counter(at + 24));
  }

  /** Fills in the row's histogram of durations, in which a forged count may be negative. */
  public void readDurations(int row, long[] buckets) {
    words.get((TRANSFERS.at(row) + 32) / Long.BYTES, buckets);
  }

  private void fetch(Source file, int from, int to) throws IOException, MalformedFileException {
    file.read(copy.slice(0, to).position(from));
  }

  private int rows(Table table) {
    return copy.getInt(table.countAt());
  }

  private long counter(int offset) {
    return Math.max(0, copy.getLong(offset));
  }

  private long instant(int offset) {
    return Math.min(counter(offset), LATEST_NANOS);
  }

  /** The first symbol of each enum is UNKNOWN. */
  private static <E> E named(E[] symbols, int ordinal) {
    return symbols[ordinal >= 0 && ordinal < symbols.length ? ordinal : 0];
  }
}

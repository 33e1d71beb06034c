package org.laggard.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.laggard.agent.files.RankFile;

/** Writes a rank's file as the probe would, in states that a real rank cannot be held in. */
public final class FakeRank {
  public static final long SECOND = 1_000_000_000L;
  public static final int IN_INIT = 1;
  public static final int RUNNING = 2;
  public static final int IN_FINALIZE = 3;
  public static final int FINALIZED = 4;

  private static final int THREAD = 8192;

  /** The garbage collector would close a file that a test no longer names, and so end its rank. */
  private static final List<FileChannel> OPEN = new ArrayList<>();

  private final ByteBuffer bytes =
      ByteBuffer.allocate(RankFile.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private Path path;
  private FileChannel file;

  /**
   * A rank of two that left MPI_Init at second 90 of the {@link FakeClock}, which starts at 100.
   */
  public FakeRank(String token, int rank, String... moreFacts) {
    bytes.put(0, "LAGGRANK".getBytes(UTF_8)).putInt(8, 1).putInt(12, RUNNING);
    bytes.putInt(16, rank).putInt(20, 2).putInt(24, 1000 + rank).putInt(28, 1).putInt(36, 1);
    bytes.putLong(56, 88 * SECOND).putLong(64, 89 * SECOND).putLong(72, 90 * SECOND);
    bytes.put(384, ("run=" + token + "\0" + String.join("\0", moreFacts)).getBytes(UTF_8));
  }

  public FakeRank phase(int phase) {
    bytes.putInt(12, phase);
    return this;
  }

  public FakeRank gaps(int bits) {
    bytes.putInt(32, bits);
    return this;
  }

  public FakeRank finalizedAt(int second) {
    bytes.putLong(80, second * SECOND);
    return phase(FINALIZED);
  }

  public FakeRank inFinalizeSince(int second) {
    bytes.putLong(80, second * SECOND);
    return phase(IN_FINALIZE);
  }

  public FakeRank leftFinalizeAt(int second) {
    bytes.putLong(88, second * SECOND);
    return phase(FINALIZED);
  }

  /** A second thread, which has finished no operation and is in its first call. */
  public FakeRank otherThreadIn(String call, int sinceSecond) {
    int row = THREAD + 128;
    bytes.putInt(36, 2).putInt(40, 2).put(16_384 + 64, call.getBytes(UTF_8));
    bytes.putLong(row, ((-sinceSecond * SECOND) << 1) | 1).putLong(row + 8, sinceSecond * SECOND);
    bytes.putInt(row + 16, 1).putInt(row + 20, -1);
    return this;
  }

  /** So many blocking sends of 1,000 bytes to rank 7 on another node, each taking 1 ms. */
  public FakeRank sent(long count) {
    long nanos = count * 1_000_000;
    bytes.putInt(40, 1).putInt(44, 1).putInt(48, 1);
    bytes.putLong(256, count).putLong(264, count).putLong(296, count * 1000);
    bytes.putLong(THREAD, nanos << 1).putLong(THREAD + 64, count);
    bytes.put(16_384, "MPI_Send".getBytes(UTF_8));
    bytes.putLong(16_424, count).putLong(16_432, count * 1000).putLong(16_440, nanos);
    bytes.putLong(49_152, 7).putLong(49_160, count).putLong(49_168, count * 1000);
    bytes.put(73_728, new byte[] {1, 1, 2, 10});
    bytes.putLong(73_736, count).putLong(73_744, count * 1000).putLong(73_752, nanos);
    bytes.putLong(73_760 + 20 * Long.BYTES, count);
    return this;
  }

  public FakeRank blockedSince(int second, int peer) {
    long total = bytes.getLong(THREAD) >> 1;
    bytes.putLong(THREAD, ((total - second * SECOND) << 1) | 1);
    bytes.putLong(THREAD + 8, second * SECOND).putInt(THREAD + 20, peer);
    return this;
  }

  /** It has been in MPI for so long in all, and is not now. */
  public FakeRank waited(double seconds) {
    bytes.putLong(THREAD, (long) (seconds * SECOND) << 1);
    return this;
  }

  /** It belongs to the team, and entered a collective with it at that second. */
  public FakeRank inTeam(int key, int usedAtSecond) {
    int at = 258_048 + 16 * bytes.getInt(52);
    bytes.putInt(52, bytes.getInt(52) + 1).putInt(at, key).putInt(at + 4, 2);
    bytes.putLong(at + 8, usedAtSecond * SECOND);
    return this;
  }

  /** A second thread, which has been in MPI from the start and has begun so many operations. */
  public FakeRank otherThreadServes(long operations, long collectivesOfTheFirst) {
    bytes.putLong(THREAD + 128 + 64, operations).putLong(THREAD + 72, collectivesOfTheFirst);
    return otherThreadIn("MPI_Recv", 90);
  }

  public FakeRank writingSince(int second) {
    bytes.putInt(380, (second * 1000) << 2 | 2);
    return this;
  }

  public FakeRank polled(int sinceSecond, int lastSecond) {
    bytes.putLong(THREAD + 8, lastSecond * SECOND).putLong(THREAD + 40, sinceSecond * SECOND);
    return this;
  }

  public byte[] bytes() {
    return bytes.array().clone();
  }

  public Path path() {
    return path;
  }

  /** Publishes the file and holds its lock. */
  public FakeRank start(Path directory) throws IOException {
    Path draft = directory.resolve(UUID.randomUUID() + ".tmp");
    file = FileChannel.open(draft, CREATE_NEW, WRITE);
    OPEN.add(file);
    file.lock();
    save();
    path = Files.move(draft, directory.resolve(UUID.randomUUID() + RankFile.SUFFIX));
    return this;
  }

  public FakeRank save() throws IOException {
    file.write(ByteBuffer.wrap(bytes.array()), 0);
    return this;
  }

  public FakeRank exit() throws IOException {
    save();
    file.close();
    return this;
  }
}

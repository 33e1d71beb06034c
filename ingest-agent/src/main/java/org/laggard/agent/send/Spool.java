package org.laggard.agent.send;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.laggard.schemas.PrivateFiles;

/**
 * Records that wait for the broker, in order, in numbered segment files. A segment is sent and
 * deleted whole, so a crash repeats at most one. Only one thread may use a spool.
 *
 * <pre>
 * segment: "LAGGSPL1", boot id (36 bytes of text), then entries
 * entry:   length (4 bytes, big-endian), CRC-32C of the record (4), the record
 * </pre>
 */
final class Spool {
  static final int SEGMENT_BYTES = 512 << 10;

  private static final String MAGIC = "LAGGSPL1";
  private static final int HEADER_BYTES = MAGIC.length() + 36;
  private static final int ENTRY_OVERHEAD_BYTES = 2 * Integer.BYTES;
  static final int MAX_OVERHEAD_BYTES = HEADER_BYTES + ENTRY_OVERHEAD_BYTES;
  private static final String SUFFIX = ".spool";

  /**
   * @param thisBoot whether the records' monotonic instants compare with the clock now
   * @param damaged whether something unreadable followed the records
   */
  record Segment(List<byte[]> records, boolean thisBoot, boolean damaged) {}

  private final Path directory;
  private final byte[] header;
  private final TreeMap<Long, Long> bytesBySegment = new TreeMap<>();
  private volatile long bytes;
  private long current;

  Spool(Path directory, String bootId) throws IOException {
    this.directory = directory;
    this.header = Arrays.copyOf((MAGIC + bootId).getBytes(US_ASCII), HEADER_BYTES);
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(directory, "[0-9]".repeat(12) + SUFFIX)) {
        for (Path file : files) {
          grow(Long.parseLong(file.getFileName().toString().replace(SUFFIX, "")), Files.size(file));
        }
      }
    }
    // The last segment may end in a torn entry, or be from another boot, so it is never continued.
    current = bytesBySegment.isEmpty() ? 1 : bytesBySegment.lastKey() + 1;
  }

  boolean isEmpty() {
    return bytesBySegment.isEmpty();
  }

  /** Safe to ask from any thread. */
  long bytes() {
    return bytes;
  }

  /** A durable record is on the disk itself when this returns. After a failure, none of it is. */
  void append(byte[] record, boolean durable) throws IOException {
    if (bytesBySegment.getOrDefault(current, 0L) >= SEGMENT_BYTES) {
      current++;
    }
    long end = bytesBySegment.getOrDefault(current, 0L);
    ByteBuffer entry = ByteBuffer.allocate(MAX_OVERHEAD_BYTES + record.length);
    if (end == 0) {
      entry.put(header);
    }
    entry.putInt(record.length).putInt(checksum(record)).put(record).flip();
    PrivateFiles.folderIfMissing(directory);
    try (FileChannel file = FileChannel.open(path(current), CREATE, WRITE)) {
      write(file, entry, end, durable);
    }
    grow(current, entry.limit());
  }

  Segment oldest() {
    byte[] content;
    try {
      content = Files.readAllBytes(path(bytesBySegment.firstKey()));
    } catch (IOException e) {
      return new Segment(List.of(), false, true);
    }
    if (content.length < HEADER_BYTES
        || !Arrays.equals(content, 0, MAGIC.length(), header, 0, MAGIC.length())) {
      return new Segment(List.of(), false, content.length > 0);
    }
    ByteBuffer entries = ByteBuffer.wrap(content).position(HEADER_BYTES);
    List<byte[]> records = new ArrayList<>();
    while (entries.remaining() >= ENTRY_OVERHEAD_BYTES && readEntry(entries.slice(), records)) {
      entries.position(entries.position() + ENTRY_OVERHEAD_BYTES + entries.getInt());
    }
    boolean thisBoot = Arrays.equals(content, 0, HEADER_BYTES, header, 0, HEADER_BYTES);
    return new Segment(records, thisBoot, entries.hasRemaining());
  }

  /** Forgets the segment even if it cannot be deleted, so that it does not hold up the rest. */
  void removeOldest() {
    long oldest = bytesBySegment.firstKey();
    grow(oldest, -bytesBySegment.getOrDefault(oldest, 0L));
    bytesBySegment.remove(oldest);
    current = Math.max(current, oldest + 1);
    path(oldest).toFile().delete();
  }

  private static boolean readEntry(ByteBuffer entry, List<byte[]> records) {
    int length = entry.getInt();
    int checksum = entry.getInt();
    if (length <= 0 || length > entry.remaining()) {
      return false;
    }
    byte[] record = new byte[length];
    entry.get(record);
    return checksum(record) == checksum && records.add(record);
  }

  private static void write(FileChannel file, ByteBuffer entry, long end, boolean durable)
      throws IOException {
    try {
      while (entry.hasRemaining()) {
        file.write(entry, end + entry.position());
      }
      if (durable) {
        file.force(false);
      }
    } catch (IOException e) {
      file.truncate(end);
      throw e;
    }
  }

  private void grow(long segment, long by) {
    bytesBySegment.merge(segment, by, Long::sum);
    bytes = bytesBySegment.values().stream().mapToLong(Long::longValue).sum();
  }

  private Path path(long segment) {
    return directory.resolve(String.format(Locale.ROOT, "%012d%s", segment, SUFFIX));
  }

  private static int checksum(byte[] record) {
    var crc = new CRC32C();
    crc.update(record);
    return (int) crc.getValue();
  }
}

package org.laggard.analysis.model;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/** Arrays of numbers as Avro bytes, which are copied whole where an Avro array is read by item. */
public final class Packed {
  private Packed() {}

  public static ByteBuffer of(int[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES);
    view(bytes).asIntBuffer().put(numbers);
    return bytes;
  }

  public static int[] ints(ByteBuffer bytes) {
    int[] numbers = new int[bytes.remaining() / Integer.BYTES];
    view(bytes).asIntBuffer().get(numbers);
    return numbers;
  }

  /** Spares the collector a new buffer where the old one fits. */
  public static ByteBuffer replacing(ByteBuffer old, int[] numbers) {
    if (old.remaining() != numbers.length * Integer.BYTES) {
      return of(numbers);
    }
    view(old).asIntBuffer().put(numbers);
    return old;
  }

  /** Likewise, with the first {@code length} of these bytes. */
  public static ByteBuffer replacing(ByteBuffer old, byte[] bytes, int length) {
    ByteBuffer kept = old.remaining() == length ? old : ByteBuffer.allocate(length);
    return kept.put(kept.position(), bytes, 0, length);
  }

  public static ByteBuffer of(long[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
    view(bytes).asLongBuffer().put(numbers);
    return bytes;
  }

  public static long[] longs(ByteBuffer bytes) {
    long[] numbers = new long[bytes.remaining() / Long.BYTES];
    view(bytes).asLongBuffer().get(numbers);
    return numbers;
  }

  private static ByteBuffer view(ByteBuffer bytes) {
    return bytes.duplicate().order(LITTLE_ENDIAN);
  }
}

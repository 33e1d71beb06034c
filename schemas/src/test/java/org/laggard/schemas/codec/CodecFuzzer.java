package org.laggard.schemas.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** A target of {@code bench/bin/fuzz}. The first byte picks a schema's header, or none. */
public final class CodecFuzzer {
  private static final List<Long> FINGERPRINTS =
      Codec.WIRE_SCHEMAS.stream().map(Codec::fingerprint).toList();

  private CodecFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0 || input[0] < 0) {
      AnyBytes.areRefusedOrDecodeSoundly(input);
      return;
    }
    ByteBuffer record = ByteBuffer.allocate(input.length + 9).order(ByteOrder.LITTLE_ENDIAN);
    record.put((byte) 0xC3).put((byte) 1).putLong(FINGERPRINTS.get(input[0] % FINGERPRINTS.size()));
    AnyBytes.areRefusedOrDecodeSoundly(record.put(input, 1, input.length - 1).array());
  }
}

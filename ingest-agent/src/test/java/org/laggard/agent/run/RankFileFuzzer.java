package org.laggard.agent.run;

import java.io.IOException;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.RankFile;

/**
 * A target of {@code bench/bin/fuzz}. A file is mostly zeros, so the input is dealt to its parts.
 */
public final class RankFileFuzzer {
  private static final int[] OFFSETS = {0, 256, 8192, 16_384, 49_152, 73_728, 384};
  private static final int[] LENGTHS = {88, 72, 200, 128, 48, 420, 7808};
  private static final byte[] VALID_START = {'L', 'A', 'G', 'G', 'R', 'A', 'N', 'K', 1};

  private RankFileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    byte[] file = new byte[RankFile.BYTES];
    for (int part = 0, dealt = 0;
        part < OFFSETS.length && dealt < input.length;
        dealt += LENGTHS[part++]) {
      System.arraycopy(
          input, dealt, file, OFFSETS[part], Math.min(LENGTHS[part], input.length - dealt));
    }
    // Zeros stand for a valid header, so that the fuzzer need not guess the magic number.
    for (int i = 0; i < VALID_START.length; i++) {
      file[i] = (byte) (file[i] ^ VALID_START[i]);
    }
    try {
      AnyRankFile.givesASoundRecord(file);
    } catch (MalformedFileException refused) {
      // Refusing is always allowed.
    }
  }
}

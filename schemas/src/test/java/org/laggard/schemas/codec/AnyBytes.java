package org.laggard.schemas.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.apache.avro.specific.SpecificRecord;

/** What must hold whatever a topic contains. Property tests and the fuzzer both check it. */
final class AnyBytes {
  /** Far more than any small record takes, and far less than a forged length would. */
  private static final long MAX_ALLOCATED_BYTES = 64 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private AnyBytes() {}

  static void areRefusedOrDecodeSoundly(byte[] bytes) {
    // The first attempt may have loaded classes, which takes much more under the fuzzer.
    if (bytesAllocatedToDecode(bytes) > MAX_ALLOCATED_BYTES) {
      assertThat(bytesAllocatedToDecode(bytes)).isLessThan(MAX_ALLOCATED_BYTES);
    }
  }

  private static long bytesAllocatedToDecode(byte[] bytes) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      SpecificRecord record = Codec.decode(bytes);
      assertThat(Codec.encode(record)).isNotEmpty();
    } catch (Codec.UndecodableException refused) {
      assertThat(refused).message().isNotBlank();
    }
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }
}

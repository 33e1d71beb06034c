package org.laggard.schemas.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.avro.specific.SpecificRecord;

class CodecPropertiesTest {
  private static final String SEED = "20261225";
  private static final int HEADER_BYTES = 10;

  /** Avro's spelling of 2^31 - 9, the greatest length that it would try to allocate. */
  private static final byte[] HUGE_LENGTH = {-18, -1, -1, -1, 15};

  @Property(seed = SEED, tries = 300)
  void everyRecordComesBackEqual(@ForAll("records") SpecificRecord record) throws Exception {
    assertThat(Codec.decode(Codec.encode(record))).hasToString(record.toString());
  }

  @Property(seed = SEED, tries = 300)
  void aRecordCutShortOrRunOnIsRefused(
      @ForAll("records") SpecificRecord record, @ForAll @IntRange(max = 10_000) int cut) {
    byte[] whole = Codec.encode(record);

    for (int length : new int[] {cut % whole.length, whole.length + 1}) {
      assertThatThrownBy(() -> Codec.decode(Arrays.copyOf(whole, length)))
          .isInstanceOf(Codec.UndecodableException.class);
    }
  }

  @Property(seed = SEED, tries = 1000)
  void damageIsRefusedOrGivesARecordThatEncodes(
      @ForAll("records") SpecificRecord record,
      @ForAll @IntRange(max = 10_000) int place,
      @ForAll("damage") byte[] damage) {
    byte[] whole = Codec.encode(record);
    int at = HEADER_BYTES + place % (whole.length - HEADER_BYTES);
    var damaged = new ByteArrayOutputStream();
    damaged.write(whole, 0, at);
    damaged.writeBytes(damage);
    damaged.write(whole, at + 1, whole.length - at - 1);

    AnyBytes.areRefusedOrDecodeSoundly(damaged.toByteArray());
  }

  @Provide
  Arbitrary<SpecificRecord> records() {
    return Combinators.combine(Arbitraries.of(Codec.WIRE_SCHEMAS), Arbitraries.longs())
        .as(RandomRecords::of);
  }

  @Provide
  Arbitrary<byte[]> damage() {
    return Arbitraries.oneOf(
        Arbitraries.just(HUGE_LENGTH), Arbitraries.bytes().array(byte[].class).ofMaxSize(6));
  }
}

package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.laggard.agent.FakeRank;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.schemas.CallTotal;

class RankFilePropertiesTest {
  private static final String SEED = "20261225";
  private static final int END_OF_ROWS_IN_USE = 73_728 + 384;

  record Edit(int offset, long word) {}

  @Property(seed = SEED, tries = 100)
  void readsBackWhatWasWritten(@ForAll @LongRange(min = 1, max = 1L << 40) long sends)
      throws Exception {
    assertThat(AnyRankFile.givesASoundRecord(new FakeRank("a", 0).sent(sends).bytes()).getCalls())
        .containsExactly(new CallTotal("MPI_Send", 2 * sends, 2000 * sends, 2_000_000 * sends));
  }

  @Property(seed = SEED, tries = 1000)
  void anyWordsInTheFieldsAreRefusedOrGiveASoundRecord(@ForAll("edits") List<Edit> edits)
      throws IOException {
    ByteBuffer file = ByteBuffer.wrap(busyRank()).order(ByteOrder.LITTLE_ENDIAN);
    edits.forEach(edit -> file.putLong(edit.offset(), edit.word()));
    try {
      AnyRankFile.givesASoundRecord(file.array());
    } catch (MalformedFileException refused) {
      assertThat(edits).anyMatch(edit -> edit.offset() < 56);
    }
  }

  @Property(seed = SEED, tries = 20)
  void fullTablesOfNoiseGiveASoundRecord(@ForAll long seed) throws Exception {
    byte[] noise = busyRank();
    new Random(seed).nextBytes(noise);
    ByteBuffer file =
        ByteBuffer.wrap(noise).order(ByteOrder.LITTLE_ENDIAN).put(0, busyRank(), 0, 16);
    file.putInt(36, 64)
        .putInt(40, 512)
        .putInt(44, 1024)
        .putInt(48, 480)
        .putInt(52, 256)
        .putInt(160, 800);

    assertThat(AnyRankFile.givesASoundRecord(noise).getPeers())
        .hasSizeLessThanOrEqualTo(CallTables.MAX_PEERS_SENT);
  }

  @Property(seed = SEED, tries = 100)
  void aFileCutBeforeItsLastRowIsRefused(
      @ForAll @IntRange(max = END_OF_ROWS_IN_USE - 1) int length) {
    assertThatThrownBy(() -> AnyRankFile.givesASoundRecord(Arrays.copyOf(busyRank(), length)))
        .isInstanceOf(MalformedFileException.class);
  }

  @Provide
  Arbitrary<List<Edit>> edits() {
    Arbitrary<Integer> part = Arbitraries.of(0, 256, 384, 8192, 16_384, 49_152, 73_728);
    Arbitrary<Integer> field = Arbitraries.integers().between(0, 22);
    return Combinators.combine(part, field, Arbitraries.longs())
        .as((start, index, word) -> new Edit(start + 4 * index, word))
        .list()
        .ofMaxSize(8);
  }

  private static byte[] busyRank() {
    return new FakeRank("a", 0, "env.OMP_NUM_THREADS=4").sent(9).blockedSince(95, 1).bytes();
  }
}

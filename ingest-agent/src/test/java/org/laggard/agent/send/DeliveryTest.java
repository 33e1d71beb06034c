package org.laggard.agent.send;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeClock;
import org.laggard.agent.send.Delivery.Parcel;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;

class DeliveryTest {
  private static final long LIMIT_BYTES = 4 << 20;
  private static final int RECORD_BYTES = 100_000;

  private final FakeClock clock = new FakeClock();
  private final FakeBroker broker = new FakeBroker();
  @TempDir Path data;
  private Delivery delivery;
  private long sequence;

  @BeforeEach
  void start() throws IOException {
    delivery = new Delivery(broker, data.resolve("spool"), LIMIT_BYTES, clock);
  }

  @Test
  void leavesTheDiskAloneWhileTheBrokerAnswers() {
    assertThat(submit(false)).isTrue();

    assertThat(broker.received).hasSize(1);
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void drainsInOrderAfterAnOutageWithEachRecordsTrueAge() {
    broker.away = true;
    for (int i = 0; i < 20; i++) {
      submit(false);
      clock.advance(Duration.ofSeconds(10));
    }
    clock.setWallBack(Duration.ofHours(1));
    assertThat(delivery.health().problem()).isEqualTo("it is away");

    broker.away = false;
    submit(false);
    drain();

    assertThat(sequences()).isEqualTo(upTo(21));
    assertThat(broker.received)
        .allMatch(sample -> sample.getAgeMillis() == (20 - sample.getSequence()) * 10_000);
    assertThat(delivery.health()).isEqualTo(new Delivery.Health(true, null, 0L, 0, 0));
    assertThat(data.resolve("spool")).isEmptyDirectory();
  }

  @Test
  void losesNothingButTheTornEntryWhenKilledWhileWriting() throws IOException {
    broker.away = true;
    submit(false);
    submit(false);
    submit(false);
    try (FileChannel segment = FileChannel.open(data.resolve("spool/000000000001.spool"), WRITE)) {
      segment.truncate(segment.size() - 10);
    }

    start();
    submit(false);
    broker.away = false;
    drain();

    assertThat(sequences()).containsExactly(0L, 1L, 3L);
    assertThat(delivery.health().droppedRecords()).isEqualTo(1);
  }

  @Test
  void getsPastASpoolFileOfRubbish() throws IOException {
    Files.writeString(
        Files.createDirectory(data.resolve("spool")).resolve("000000000007.spool"), "x".repeat(99));
    start();

    submit(false);
    drain();

    assertThat(sequences()).containsExactly(0L);
    assertThat(delivery.health().droppedRecords()).isEqualTo(1);
  }

  @Test
  void neverTakesARecordFromBeforeARebootForFresh() throws IOException {
    broker.away = true;
    submit(false);
    clock.reboot();
    clock.advance(Duration.ofSeconds(100));
    clock.setWallBack(Duration.ofDays(1));

    start();
    broker.away = false;
    drain();

    assertThat(broker.received.get(0).getAgeMillis()).isEqualTo(100_000);
  }

  @Test
  void staysWithinItsLimitAndKeepsRoomForLastRecords() {
    broker.away = true;
    long kept = LongStream.range(0, 50).filter(unused -> submit(false)).count();
    long lastKept = LongStream.range(0, 50).filter(unused -> submit(true)).count();

    assertThat(kept).isEqualTo(LIMIT_BYTES * 3 / 4 / RECORD_BYTES);
    assertThat(kept + lastKept).isEqualTo(LIMIT_BYTES / RECORD_BYTES);
    assertThat(delivery.health().spooledBytes()).isLessThanOrEqualTo(LIMIT_BYTES);
    assertThat(delivery.health().droppedRecords()).isEqualTo(100 - kept - lastKept);
  }

  @Test
  void goesOnSendingWhenTheSpoolCannotBeWritten() throws IOException {
    Files.createFile(data.resolve("spool"));
    broker.away = true;
    assertThat(submit(true)).isFalse();

    broker.away = false;

    assertThat(submit(true)).isTrue();
    assertThat(delivery.health().droppedRecords()).isEqualTo(1);
  }

  @Test
  void spoolsWhatIsLeftWhenTheOutboxCloses() throws IOException {
    broker.away = true;
    try (Outbox outbox = Outbox.start(delivery)) {
      for (int i = 0; i < 5; i++) {
        var unused = outbox.submit(sample());
      }
    }

    start();
    broker.away = false;
    drain();

    assertThat(sequences()).isEqualTo(upTo(5));
  }

  private boolean submit(boolean last) {
    var parcel = new Parcel(Codec.encode(sample()), last, new CompletableFuture<>());
    delivery.step(List.of(parcel));
    return parcel.kept().join();
  }

  private Sample sample() {
    NodeFacts node = NodeFacts.newBuilder().setCores(1).build();
    Heartbeat body =
        Heartbeat.newBuilder().setVersion("x".repeat(RECORD_BYTES)).setNode(node).build();
    return new Sample(
        "c", "h", 1L, sequence++, clock.monotonicNanos(), clock.wallMillis(), 0L, 1000, body);
  }

  private void drain() {
    boolean more = true;
    while (more) {
      more = delivery.step(List.of());
    }
  }

  private List<Long> sequences() {
    return broker.received.stream().map(Sample::getSequence).toList();
  }

  private static List<Long> upTo(int count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private static final class FakeBroker implements Broker {
    final List<Sample> received = new ArrayList<>();
    volatile boolean away;

    @Override
    public Receipt send(Iterator<Sample> samples) throws UnavailableException {
      if (away) {
        throw new UnavailableException("it is away");
      }
      samples.forEachRemaining(received::add);
      return new Receipt(0, 0L);
    }
  }
}

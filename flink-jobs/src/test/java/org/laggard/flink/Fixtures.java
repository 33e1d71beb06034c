package org.laggard.flink;

import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** A run of two hosts, n0 and n1, with one rank each, sampled once a second. */
public final class Fixtures {
  public static final long START_MILLIS = 1_700_000_000_000L;
  public static final long DAY_MILLIS = 86_400_000;

  private Fixtures() {}

  public static long millis(int second) {
    return START_MILLIS + second * 1000L;
  }

  public static Sample sample(int host, int second, boolean last) {
    RankSample rank =
        RankSample.newBuilder()
            .setRank(host)
            .setPid(100)
            .setPhase(last ? RankPhase.EXITED : RankPhase.RUNNING)
            .setStartedNanos(0)
            .setInitEnteredNanos(0)
            .setInitLeftNanos(0L)
            .setElapsedNanos(second * 1_000_000_000L)
            .setOperations(second * 100L)
            .setCompletions(second * 100L)
            .build();
    RunSample run =
        RunSample.newBuilder()
            .setIdentity(RunIdentity.newBuilder().setRunId("run").setUid(1000).build())
            .setSoftware(Software.newBuilder().build())
            .setWorldSize(2)
            .setRanks(List.of(rank))
            .setNode(NodeFacts.newBuilder().setCores(1).build())
            .setLast(last)
            .build();
    return new Sample(
        "test",
        "n" + host,
        1L,
        (long) second,
        second * 1_000_000_000L,
        millis(second),
        0L,
        1000,
        run);
  }

  public static Message message(Sample sample) {
    return Message.of(Topics.SAMPLES, Topics.keyOf(sample), sample);
  }

  public static <T extends SpecificRecord> T decode(Message message, Class<T> type) {
    try {
      return Codec.decode(message.value(), type);
    } catch (Codec.UndecodableException e) {
      throw new AssertionError(message.problem(), e);
    }
  }
}

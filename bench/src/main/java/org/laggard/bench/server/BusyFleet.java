package org.laggard.bench.server;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** Publishes what the Flink jobs would for 10,000 full nodes that run 5,000 jobs. */
final class BusyFleet implements AutoCloseable {
  static final Duration INTERVAL = Duration.ofSeconds(10);

  /** The scheduler's ids of the jobs of 100,096 and of 10,112 ranks. */
  static final long LARGEST_JOB = 100_000_000;

  static final long LARGE_JOB = LARGEST_JOB + 1;

  /** A full node's ranks are published in one interval of so many. */
  private static final int DETAIL_PERIOD = 11;

  private static final int SLICES = 20;

  private final KafkaProducer<String, byte[]> producer;
  private final List<List<String>> hostsByJob = new ArrayList<>();
  private final Instant start;
  private final int size;
  private int interval;
  private long records;

  /** Of {@code size} nodes, with half as many jobs. */
  BusyFleet(KafkaSettings kafka, Instant start, int size) {
    this.size = size;
    Properties settings = kafka.properties();
    settings.setProperty("batch.size", Integer.toString(1 << 18));
    settings.setProperty("linger.ms", "50");
    this.producer =
        new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
    this.start = start;
    int used = 0;
    int jobs = size / 2;
    for (int job = 0; job < jobs; job++) {
      int wanted = job == 0 ? 782 : job == 1 ? 79 : job % 10 == 0 ? 10 : 1;
      int nodes = Math.min(wanted, size - used - (jobs - 1 - job));
      hostsByJob.add(IntStream.range(used, used + nodes).mapToObj(MadeUpRuns::host).toList());
      used += nodes;
    }
  }

  /** Publishes one interval at once, and returns how many records there have been in all. */
  long publish(Instant now) {
    for (int slice = 0; slice < SLICES; slice++) {
      publishSlice(slice, now);
    }
    interval++;
    producer.flush();
    return records;
  }

  /** Publishes at a real fleet's pace, until interrupted. */
  void play() throws InterruptedException {
    for (Instant due = Instant.now(); ; interval++) {
      for (int slice = 0; slice < SLICES; slice++) {
        publishSlice(slice, Instant.now());
        due = due.plus(INTERVAL.dividedBy(SLICES));
        Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()));
      }
    }
  }

  private void publishSlice(int slice, Instant now) {
    for (int job = slice; job < hostsByJob.size(); job += SLICES) {
      List<String> hosts = hostsByJob.get(job);
      JobReport report = MadeUpRuns.report(LARGEST_JOB + job, hosts, start, now, false);
      List<String> named = interval == 0 ? hosts : List.of();
      send(
          Topics.RUNS,
          report.getRunId(),
          new RunSnapshot(now.toEpochMilli(), report, List.of(), named, List.of(), 0L, List.of()));
      for (int i = 0; i < hosts.size(); i++) {
        if ((interval + job + i) % DETAIL_PERIOD == 0) {
          send(Topics.RUNS, report.getRunId(), MadeUpRuns.detail(report, hosts.get(i), i));
        }
      }
    }
    for (int node = slice; node < size; node += SLICES) {
      send(Topics.NODES, MadeUpRuns.host(node), heard(MadeUpRuns.host(node), now));
    }
    send(
        Topics.NODES,
        Topics.FLEET_KEY,
        new FleetSnapshot(now.toEpochMilli(), now, List.of(), List.of()));
  }

  static NodeHeard heard(String host, Instant now) {
    int cores = MadeUpRuns.RANKS_PER_NODE;
    var facts = new NodeFacts(cores, 100_000_000 * now.getEpochSecond(), 0L, 0L, 0L, List.of());
    Heartbeat beat =
        Heartbeat.newBuilder()
            .setVersion("bench")
            .setNode(facts)
            .setRanks(cores)
            .setObservedCores(cores)
            .build();
    return new NodeHeard("bench", host, now, 1L, (int) INTERVAL.toMillis(), 0L, beat);
  }

  private void send(String topic, String key, SpecificRecord record) {
    var unused = producer.send(new ProducerRecord<>(topic, key, Codec.encode(record)));
    records++;
  }

  @Override
  public void close() {
    producer.close();
  }
}

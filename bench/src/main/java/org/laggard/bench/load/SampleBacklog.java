package org.laggard.bench.load;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;

/**
 * Writes the past into the samples topic, as it would be had a fleet reported while the jobs were
 * down. For that time the topic keeps the sender's timestamps.
 */
final class SampleBacklog {
  private static final long TICK_MILLIS = 1000;

  private final SampleWriter writer;
  private long nextTickMillis;

  private SampleBacklog(SampleWriter writer, long startMillis) {
    this.writer = writer;
    nextTickMillis = startMillis;
  }

  /**
   * Writes what a fleet that began at {@code startMillis} sends between two times, and counts its
   * bytes.
   */
  static long write(
      KafkaSettings kafka, Fleet fleet, long startMillis, long fromMillis, long endMillis)
      throws ExecutionException, InterruptedException {
    setTimestampType(kafka, "CreateTime");
    try (var writer = new SampleWriter(kafka)) {
      var backlog = new SampleBacklog(writer, fromMillis);
      fleet.play(
          startMillis,
          (sample, millis) -> {
            if (millis >= fromMillis && millis < endMillis) {
              backlog.tickUpTo(millis);
              writer.send(sample, millis);
            }
          });
      backlog.tickUpTo(endMillis);
      return writer.bytes();
    } finally {
      setTimestampType(kafka, "LogAppendTime");
    }
  }

  private void tickUpTo(long millis) {
    for (; nextTickMillis <= millis; nextTickMillis += TICK_MILLIS) {
      writer.tick(nextTickMillis);
    }
  }

  private static void setTimestampType(KafkaSettings kafka, String type)
      throws ExecutionException, InterruptedException {
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, Topics.SAMPLES);
    var setting = new ConfigEntry("message.timestamp.type", type);
    try (Admin admin = Admin.create(kafka.properties())) {
      var changes =
          List.of(
              new AlterConfigOp(setting, AlterConfigOp.OpType.SET),
              new AlterConfigOp(new ConfigEntry("retention.ms", "-1"), AlterConfigOp.OpType.SET));
      admin.incrementalAlterConfigs(Map.of(topic, changes)).all().get();
      // The controller has answered; the broker follows a moment later.
      do {
        Thread.sleep(100);
      } while (!type.equals(TopicSetup.setting(admin, Topics.SAMPLES, setting.name())));
    }
  }
}

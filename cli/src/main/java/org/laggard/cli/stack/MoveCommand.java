package org.laggard.cli.stack;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.laggard.agent.DataDirectory;
import org.laggard.flink.JobOptions;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;
import org.laggard.schemas.Units;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.Codec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "move",
    description =
        "Creates the topics on a site's own Kafka, and copies the baselines of a running 'laggard up' there.")
public final class MoveCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "That of 'laggard up' (default: ${DEFAULT-VALUE}).")
  private Path data = DataDirectory.defaultFor("up");

  @Mixin private JobOptions target = new JobOptions();

  @Override
  public Integer call() throws InterruptedException {
    KafkaSettings source = KafkaSettings.load(data.resolve(GuardedBroker.CLIENT_FILE_NAME));
    KafkaSettings kafka = target.prepareKafka();
    Map<String, byte[]> baselines = latestOf(source);
    Properties client = kafka.properties();
    client.putIfAbsent("max.request.size", Integer.toString(Codec.MAX_RECORD_BYTES));
    try (var producer =
        new KafkaProducer<>(client, new StringSerializer(), new ByteArraySerializer())) {
      List<Future<?>> written = new ArrayList<>();
      baselines.forEach(
          (key, value) ->
              written.add(producer.send(new ProducerRecord<>(Topics.BASELINES, key, value))));
      for (Future<?> one : written) {
        one.get();
      }
    } catch (ExecutionException | KafkaException e) {
      throw UserError.failed("Cannot write to " + kafka + ": " + UserError.causeOf(e) + ".");
    }
    System.out.printf("Copied %s to %s.%n", Units.count(baselines.size(), "baseline"), kafka);
    return 0;
  }

  private Map<String, byte[]> latestOf(KafkaSettings source) {
    var partition = new TopicPartition(Topics.BASELINES, 0);
    Properties client = source.properties();
    client.put("default.api.timeout.ms", "10000");
    Map<String, byte[]> latest = new HashMap<>();
    try (var consumer =
        new KafkaConsumer<>(client, new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      while (consumer.position(partition)
          < Collections.max(consumer.endOffsets(List.of(partition)).values())) {
        consumer
            .poll(Duration.ofSeconds(1))
            .forEach(record -> latest.put(record.key(), record.value()));
      }
    } catch (KafkaException e) {
      throw UserError.failed(
          "Cannot read from the 'laggard up' of "
              + data
              + ", which must be running: "
              + UserError.causeOf(e)
              + ".");
    }
    latest.values().removeIf(Objects::isNull);
    return latest;
  }
}

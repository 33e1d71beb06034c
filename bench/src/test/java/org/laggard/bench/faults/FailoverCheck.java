package org.laggard.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.site.Service;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;

/**
 * Three brokers and a standby JobManager, under a real job. What is killed stays away until all has
 * recovered.
 */
class FailoverCheck {
  private static final int BROKERS = 3;
  private static final int PARTITIONS = 12;

  /**
   * Past Kafka's own patience with a record, after which a job that only waits would fail again.
   */
  private static final Duration OFFLINE = Duration.ofSeconds(150);

  @Test
  void totalsAreExactAndTheFindingIsOneWhateverIsLost(@TempDir Path folder) throws Exception {
    try (var site = new Site(folder, BROKERS)) {
      site.submitJobs(2);
      site.flink.addJobManager();
      Command launcher = TestCluster.mpirun(Mpi.OPEN_MPI_4, site.nodes.nodes(), 2);
      try (var job = new SteadyJob(folder, site.nodes.job(SteadyJob.NAME, "n1", launcher))) {
        String runId = site.awaitReport(SteadyJob::hasAPast).path("runId").asText();
        job.slowRankTwo();
        site.awaitReport(report -> !SteadyJob.openStragglers(report).isEmpty());
        for (Service broker : site.brokers) {
          lose(site, "a broker", broker);
          awaitReplicas(site);
        }
        lose(site, "the leading JobManager", site.flink.jobManager());
        takePartitionsOffline(site, runId);

        job.stopAndAssertUnharmed();
        job.assertExact(site.awaitReport(report -> report.path("complete").asBoolean()));
        SteadyJob.assertOneStragglerAndNoPage(KafkaSettings.plain(site.kafka));
      }
    }
  }

  private static void lose(Site site, String what, Service part) {
    part.kill();
    Instant killed = Instant.now();
    site.awaitRecovery();
    System.out.printf(
        "Without %s, all had recovered in %d s%n",
        what, Duration.between(killed, Instant.now()).toSeconds());
    part.killAndRestart();
  }

  /**
   * The one of the job's reports, that of all heartbeats, and one of samples that its nodes do not
   * use.
   */
  private static void takePartitionsOffline(Site site, String runId) throws Exception {
    List<Integer> used =
        Stream.of("/n1", "/n2", runId + "/n1", runId + "/n2")
            .map(FailoverCheck::partitionOf)
            .toList();
    int unused =
        IntStream.range(0, PARTITIONS)
            .filter(number -> !used.contains(number))
            .findFirst()
            .orElseThrow();
    Map<TopicPartition, Optional<NewPartitionReassignment>> moves = new HashMap<>();
    Map.of(Topics.RUNS, partitionOf(runId), Topics.NODES, 0, Topics.SAMPLES, unused)
        .forEach(
            (topic, number) ->
                moves.put(
                    new TopicPartition(topic, number),
                    Optional.of(new NewPartitionReassignment(List.of(0)))));
    try (Admin admin = Admin.create(KafkaSettings.plain(site.kafka).properties())) {
      admin.alterPartitionReassignments(moves).all().get();
      await()
          .atMost(OFFLINE)
          .until(() -> admin.listPartitionReassignments().reassignments().get().isEmpty());
    }
    site.brokers.get(0).kill();
    Instant killed = Instant.now();
    var gaps = new ArrayList<Long>();
    for (Instant asked = killed; asked.isBefore(killed.plus(OFFLINE)); asked = Instant.now()) {
      Instant since = asked;
      site.awaitReport(
          report ->
              report.has("updatedAt")
                  && Instant.parse(report.path("updatedAt").asText()).isAfter(since));
      gaps.add(Duration.between(asked, Instant.now()).toSeconds());
    }
    System.out.println(
        "With partitions offline, reports were held up for these seconds: "
            + gaps.stream().filter(gap -> gap >= 5).toList());
    assertThat(gaps)
        .as("reports while the partitions were offline")
        .hasSizeGreaterThan(10)
        .allMatch(gap -> gap < 90);
    site.brokers.get(0).killAndRestart();
    awaitLeaders(site, moves.keySet());
    site.awaitRecovery();
  }

  /** Kafka does not trust a replica that was killed, even the only one, until it is told to. */
  private static void awaitLeaders(Site site, Set<TopicPartition> partitions) {
    Map<TopicPartition, OffsetSpec> ends =
        partitions.stream().collect(Collectors.toMap(one -> one, one -> OffsetSpec.latest()));
    try (Admin admin = Admin.create(KafkaSettings.plain(site.kafka).properties())) {
      await()
          .atMost(OFFLINE)
          .pollInterval(Duration.ofSeconds(2))
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                admin.electLeaders(ElectionType.UNCLEAN, partitions).partitions().get();
                admin.listOffsets(ends).all().get(5, TimeUnit.SECONDS);
              });
    }
  }

  private static int partitionOf(String key) {
    return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % PARTITIONS;
  }

  private static void awaitReplicas(Site site) {
    try (Admin admin = Admin.create(KafkaSettings.plain(site.kafka).properties())) {
      await()
          .atMost(OFFLINE)
          .pollInterval(Duration.ofSeconds(1))
          .until(
              () ->
                  admin
                      .describeTopics(
                          List.of(Topics.SAMPLES, Topics.RUNS, Topics.NODES, "__consumer_offsets"))
                      .allTopicNames()
                      .get()
                      .values()
                      .stream()
                      .flatMap(topic -> topic.partitions().stream())
                      .allMatch(partition -> partition.isr().size() == BROKERS));
    }
  }
}

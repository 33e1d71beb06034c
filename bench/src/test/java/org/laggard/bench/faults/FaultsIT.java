package org.laggard.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.site.FlinkCluster;
import org.laggard.flink.PipelineJob;
import org.laggard.schemas.KafkaSettings;

/**
 * One real job with a slow rank, on two nodes, while the parts of a whole site fail around it in
 * turn. The faults that need a long outage run with {@code bench/bin/faults}.
 */
class FaultsIT {
  /** Longer than it takes to call a node silent, or a stall proven. */
  private static final Duration OUTAGE = Duration.ofSeconds(15);

  private interface Harm {
    void to(Site site) throws Exception;
  }

  private record Fault(String name, Harm harm) {}

  /** A regular expression for the names of the faults to try. */
  private static final Pattern CHOSEN =
      Pattern.compile(System.getProperty("laggard.faults", "kill"));

  private static final List<Fault> FAULTS =
      List.of(
          new Fault("kill an agent", site -> site.agent.killAndRestart()),
          new Fault("kill the server", site -> site.server.killAndRestart()),
          new Fault("kill the broker", site -> site.brokers.get(0).killAndRestart()),
          new Fault("kill a TaskManager", site -> site.flink.taskManager().killAndRestart()),
          new Fault("kill the JobManager", site -> site.flink.jobManager().killAndRestart()),
          new Fault("freeze an agent", site -> site.agent.freezeFor(OUTAGE)),
          new Fault("freeze the server", site -> site.server.freezeFor(OUTAGE)),
          new Fault("freeze the broker", site -> site.brokers.get(0).freezeFor(OUTAGE)),
          new Fault("freeze a TaskManager", site -> site.flink.taskManager().freezeFor(OUTAGE)),
          new Fault("freeze the JobManager", site -> site.flink.jobManager().freezeFor(OUTAGE)),
          new Fault("cut a node off", FaultsIT::cutOff),
          new Fault("cut a node off with its disk full", FaultsIT::cutOffWithAFullDisk),
          new Fault("set a node's clock a day ahead", site -> skewClock(site, "+1d")),
          new Fault("set a node's clock a day behind", site -> skewClock(site, "-1d")));

  @Test
  void aJobIsUnharmedAndReportedExactlyWhateverFails(@TempDir Path folder) throws Exception {
    assumeTrue(TestCluster.isPossible() && FlinkCluster.isInstalled(), "needs root and flink-dist");
    try (var site = new Site(folder, 1)) {
      site.submitJobs(2);
      Command launcher = TestCluster.mpirun(Mpi.OPEN_MPI_4, site.nodes.nodes(), 2);
      try (var job = new SteadyJob(folder, site.nodes.job(SteadyJob.NAME, "n1", launcher))) {
        site.awaitReport(SteadyJob::hasAPast);
        job.slowRankTwo();
        rescaleWithAnOpenFinding(site);
        survive(site, FAULTS.stream().filter(fault -> isChosen(fault.name())).toList());
        job.stopAndAssertUnharmed();
        job.assertExact(site.awaitReport(report -> report.path("complete").asBoolean()));
        SteadyJob.assertOneStragglerAndNoPage(KafkaSettings.plain(site.kafka));
      }
    }
  }

  static boolean isChosen(String fault) {
    return CHOSEN.matcher(fault).find();
  }

  private static void rescaleWithAnOpenFinding(Site site) {
    JsonNode before = site.awaitReport(report -> !SteadyJob.openStragglers(report).isEmpty());
    JsonNode finding = SteadyJob.openStragglers(before).get(0);

    Path savepoint = site.flink.stop(PipelineJob.RUN);
    site.flink.submit(
        PipelineJob.RUN, site.kafka, "--parallelism", 3, "--fromSavepoint", savepoint);

    assertThat(SteadyJob.openStragglers(site.awaitRecovery()))
        .anyMatch(
            after ->
                after.path("id").equals(finding.path("id"))
                    && after.path("openedAt").equals(finding.path("openedAt")));
  }

  private static void survive(Site site, List<Fault> faults) throws Exception {
    for (Fault fault : faults) {
      fault.harm().to(site);
      long endedNanos = System.nanoTime();
      site.awaitRecovery();
      System.out.printf(
          "%-36s recovered in %.0f s%n", fault.name(), (System.nanoTime() - endedNanos) / 1e9);
    }
  }

  /** From the broker alone: were it cut off from the other node too, the job would really hang. */
  private static void cutOff(Site site) throws InterruptedException {
    site.onSecondNode("ip", "route", "add", "blackhole", site.nodes.bridgeAddress());
    Thread.sleep(OUTAGE.toMillis());
    site.onSecondNode("ip", "route", "del", "blackhole", site.nodes.bridgeAddress());
  }

  private static void cutOffWithAFullDisk(Site site) throws InterruptedException {
    Path filler = site.agentDisk.resolve("filler");
    Command fill = Command.of("dd", "if=/dev/zero", "of=" + filler, "bs=4k", "count=2048");
    assertThat(site.nodes.on("n2", fill.env("LC_ALL", "C")).run().err()).contains("No space left");
    cutOff(site);
    site.onSecondNode("rm", filler);
  }

  private static void skewClock(Site site, String offset) throws InterruptedException {
    site.agent.replaceWith(site.nodes.agent("n2", site.kafka).env("CLOCK_SKEW", offset));
    Thread.sleep(OUTAGE.toMillis());
  }
}

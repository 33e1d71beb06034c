package org.laggard.agent.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.doctor.Check.Level.FAIL;
import static org.laggard.agent.doctor.Check.Level.OK;
import static org.laggard.agent.doctor.Check.Level.WARN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.send.Delivery.Health;

class ChecksTest {
  private static final Path BUILT = Path.of("target/native").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void tellsAProbeThatLoadsFromOneThatIsMissingBrokenOrOff() throws IOException {
    assertThat(node(BUILT, Map.of()).probe().level()).isEqualTo(OK);
    assertThat(node(BUILT, Map.of("LAGGARD_OFF", "1")).probe().fix())
        .isEqualTo("Unset LAGGARD_OFF.");
    assertThat(node(folder, Map.of()).probe().finding()).contains("liblaggard.so is missing");

    Files.writeString(folder.resolve("liblaggard.so"), "not a library");
    Files.createFile(folder.resolve("laggard-run"));
    assertThat(node(folder, Map.of()).probe().finding()).contains("does not load");
  }

  @Test
  void wantsASharedDirectoryToBeSticky() throws IOException {
    Files.setAttribute(folder, "unix:mode", 0777);
    assertThat(node(BUILT, Map.of()).directory().fix()).startsWith("Run 'chmod +t ");

    Files.setAttribute(folder, "unix:mode", 01777);
    assertThat(node(BUILT, Map.of()).directory().level()).isEqualTo(OK);
  }

  @Test
  void warnsForADayThatAJobWentUnrecorded() throws IOException {
    Path note = Files.createFile(folder.resolve(".unrecorded-1000"));
    assertThat(node(BUILT, Map.of()).directory().finding()).startsWith("A job went unrecorded");

    Files.setLastModifiedTime(note, FileTime.fromMillis(0));
    assertThat(node(BUILT, Map.of()).directory().level()).isEqualTo(OK);
  }

  @Test
  void onlyWarnsOfAShellWithNoMpi() {
    assertThat(node(BUILT, Map.of("PATH", folder.toString())).mpi().level()).isEqualTo(WARN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mpirun (Open MPI) 5.0.8                                                 | Open MPI 5.0.8
          mpiexec (OpenRTE) 4.1.4                                                 | Open MPI 4.1.4
          mpirun (Open MPI) 3.1.6                                                 |
          HYDRA build details:     Version:      4.0.2                            | MPICH 4.0.2
          Intel(R) MPI Library for Linux* OS, Version 2021.17 Build 20251215      | Intel MPI 2021.17
          slurm-wlm 22.05.8                                                       | Slurm 22.05.8
          aprun 1.2                                                               |
          """)
  void namesTheLibraryOfALauncher(String printed, String library) {
    assertThat(NodeChecks.library(printed).orElse(null)).isEqualTo(library);
  }

  @Test
  void failsAnAgentThatIsAbsentOrHasStoppedSampling() {
    AgentChecks running = agent(new Health(true, null, 0L, 0, 0));

    assertThat(running.agent(Duration.ofSeconds(12).toNanos()).level()).isEqualTo(OK);
    assertThat(running.agent(Duration.ofMinutes(5).toNanos()).level()).isEqualTo(FAIL);
    assertThat(new AgentChecks(folder, new KernelFiles(folder), null).agent(0).level())
        .isEqualTo(FAIL);
  }

  @Test
  void passesOnWhatTheAgentKnowsOfBrokerAndClock() throws IOException {
    var saved =
        new AgentStatus(
            0, 10_000, "kafka:9092", new Health(true, "it does not answer", -600_000L, 5000, 2));
    saved.write(folder.resolve("status"));
    AgentChecks checks = agent(AgentStatus.read(folder.resolve("status")).delivery());

    assertThat(checks.brokerOfAgent().finding()).contains("kafka:9092, as it does not answer");
    assertThat(checks.clock().finding()).contains("behind the broker's");
    assertThat(checks.agent(0).finding()).contains("dropped 2 records");
  }

  private NodeChecks node(Path nativeFolder, Map<String, String> environment) {
    return new NodeChecks(nativeFolder, folder, new InstalledPrograms(environment));
  }

  private AgentChecks agent(Health health) {
    var running = new AgentChecks.Running(42, new AgentStatus(0, 10_000, "kafka:9092", health));
    return new AgentChecks(folder, new KernelFiles(folder), running);
  }
}

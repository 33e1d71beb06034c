package org.laggard.agent.doctor;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.Facts;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.send.KafkaBroker;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code laggard doctor}. */
@Command(
    name = "doctor",
    description = "Checks that jobs on this node would be seen, and says what to fix.")
public final class DoctorCommand implements Callable<Integer> {
  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Try this broker, rather than ask the running agent about its own.")
  private @Nullable String kafka;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties, for TLS and SASL.")
  private @Nullable Path kafkaConfig;

  @Override
  public Integer call() {
    KafkaBroker.silenceClient();
    if (kafka == null && kafkaConfig != null) {
      throw UserError.usage("--kafka-config needs --kafka HOST:PORT as well.");
    }
    Path directory = ProbeDirectory.locate();
    var kernel = new KernelFiles(Path.of("/"));
    Path nativeFolder = Path.of(System.getProperty("laggard.native", "")).toAbsolutePath();
    var node = new NodeChecks(nativeFolder, directory, new InstalledPrograms(System.getenv()));
    var agent =
        new AgentChecks(directory, kernel, AgentChecks.findAgent(directory, kernel).orElse(null));
    List<Check> checks =
        List.of(
            node.probe(),
            node.directory(),
            node.mpi(),
            node.network(),
            agent.agent(System.nanoTime()),
            kafka == null
                ? agent.brokerOfAgent()
                : AgentChecks.broker(KafkaSettings.load(kafka, kafkaConfig)),
            agent.clock());
    checks.forEach(check -> System.out.print(text(check)));
    boolean failed = checks.stream().anyMatch(check -> check.level() == Check.Level.FAIL);
    System.out.printf(
        failed
            ? "%nFix what failed, or jobs on %s may go unseen.%n"
            : "%nJobs on %s will be seen.%n",
        kernel.hostName());
    return failed ? 1 : 0;
  }

  private static String text(Check check) {
    String level = check.level() == Check.Level.OK ? "ok" : check.level().name();
    return "%-5s %-10s %s%n".formatted(level, check.subject(), Facts.printable(check.finding()))
        + (check.fix().isEmpty() ? "" : "%-16s %s%n".formatted("", check.fix()));
  }
}

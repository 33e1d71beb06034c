package org.laggard.agent.doctor;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.code.StackReaders;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.log.PlainText;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.send.KafkaBroker;
import org.laggard.schemas.KafkaOptions;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

/** {@code laggard doctor}. */
@Command(
    name = "doctor",
    description = "Checks that jobs on this node would be seen, and says what to fix.")
public final class DoctorCommand implements Callable<Integer> {
  @ArgGroup(
      exclusive = false,
      heading = "To try a broker, rather than ask the running agent about its own:%n")
  private @Nullable KafkaOptions kafka;

  @Override
  public Integer call() {
    KafkaBroker.silenceClient();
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
            node.stacks(
                StackReaders.installedSocket(),
                kernel.text("/proc/sys/kernel/perf_event_paranoid")),
            agent.agent(System.nanoTime()),
            kafka == null ? agent.brokerOfAgent() : AgentChecks.broker(kafka.settings()),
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
    return "%-5s %-10s %s%n".formatted(level, check.subject(), PlainText.of(check.finding()))
        + (check.fix().isEmpty() ? "" : "%-16s %s%n".formatted("", check.fix()));
  }
}

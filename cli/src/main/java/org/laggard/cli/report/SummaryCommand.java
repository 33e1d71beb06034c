package org.laggard.cli.report;

import java.time.Instant;
import java.util.concurrent.Callable;
import org.laggard.report.api.Job;
import org.laggard.report.content.Steps;
import org.laggard.report.terminal.Letters;
import org.laggard.schemas.Allocation;
import org.laggard.schemas.JobReport;
import org.laggard.server.client.ServerClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "summary",
    description =
        "Prints a few lines on a batch job that has ended, for Slurm's mail. Prints nothing if it ran no MPI.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SummaryCommand implements Callable<Integer> {
  @Parameters(paramLabel = "JOB", description = "The scheduler's id.")
  private String id;

  @Option(names = "--user", paramLabel = "NAME", description = "Whose job it is (default: yours).")
  private String user = System.getProperty("user.name");

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "How Slurm says it ended, which its accounting may not know yet.")
  private String state = "";

  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    ServerClient server = ServerClient.fromEnvironment();
    JobChoice.latestOf(server, id, user, 0)
        .awaitLastRecord()
        .flatMap(last -> Steps.of(server, id, user))
        .ifPresent(
            steps -> {
              JobReport lead = steps.lead().report();
              takeState(lead);
              Job earlier =
                  server
                      .lastComparable(lead.getRunId())
                      .flatMap(run -> server.job(run.runId(), 0))
                      .orElse(null);
              spec.commandLine()
                  .getOut()
                  .print(Letters.summary(steps, earlier, server.site().url()));
              spec.commandLine().getOut().flush();
            });
    return 0;
  }

  private void takeState(JobReport report) {
    Allocation known = report.getAllocation();
    if (!state.isEmpty() && (known == null || known.getEndedAt() == null)) {
      Allocation.Builder ended =
          known == null
              ? Allocation.newBuilder().setNodes(report.getNodes())
              : Allocation.newBuilder(known);
      report.setAllocation(
          ended
              .setState(state)
              .setEndedAt(Instant.now())
              .setOutOfMemory(state.equals("OUT_OF_MEMORY") || ended.getOutOfMemory())
              .build());
    }
  }
}

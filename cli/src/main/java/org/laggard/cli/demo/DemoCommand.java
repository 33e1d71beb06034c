package org.laggard.cli.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.laggard.cli.demo.DemoScenario.DemoJob;
import org.laggard.cli.demo.Performance.Audience;
import org.laggard.cli.stack.LocalStack;
import org.laggard.report.content.Table;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.UserError;
import org.laggard.server.client.ServerClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = "Runs real MPI jobs with planted faults, and shows what laggard finds.")
public final class DemoCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Run this demo alone.")
  private @Nullable String name;

  @Option(names = "--list", description = "List the demos, and run none.")
  private boolean list;

  @Option(names = "--keep", description = "Leave the stack up afterwards, until Ctrl-C.")
  private boolean keep;

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Terminal terminal = Terminal.on(spec.commandLine().getOut());
    if (list) {
      var table = new Table().text("Name").prose("Shows");
      DemoScenario.all().forEach(scenario -> table.row(scenario.name(), scenario.story()));
      terminal.table(table);
      return 0;
    }
    List<DemoScenario> scenarios =
        name == null ? DemoScenario.TOUR : List.of(DemoScenario.named(name));
    PrintWriter progress = spec.commandLine().getErr();
    var stage = new Stage();
    LocalMpi mpi = LocalMpi.find(stage.folder());
    LocalStack stack = stage.start(keep, progress::println);
    progress.printf("laggard is at %s. Prometheus: %s.%n%n", stack.url(), stack.prometheusStatus());
    var audience =
        new Audience(
            new ServerClient(stack.url(), null),
            stack.prometheusUrl().map(FiringAlerts::new),
            terminal);

    boolean allFound = true;
    for (int i = 0; i < scenarios.size(); i++) {
      DemoScenario scenario = scenarios.get(i);
      terminal.heading(
          "[%d/%d] %s: %s".formatted(i + 1, scenarios.size(), scenario.name(), scenario.story()));
      allFound &= show(scenario, stage, mpi, audience);
    }
    if (keep) {
      progress.printf(
          "%nThe stack stays up until Ctrl-C. Open %s, or in another shell:%n", stack.url());
      stage
          .environment()
          .forEach((variable, value) -> progress.printf("  export %s='%s'%n", variable, value));
      progress.println("  laggard jobs");
      throw UserError.failed(stack.awaitFailure());
    }
    progress.printf(
        "%nTo watch your own job, start 'laggard up', then 'laggard run -- mpirun ...'.%n");
    return allFound ? 0 : 1;
  }

  private static boolean show(DemoScenario scenario, Stage stage, LocalMpi mpi, Audience audience)
      throws IOException, InterruptedException {
    boolean allFound = true;
    for (DemoJob job : scenario.jobs()) {
      allFound &= new Performance(job, scenario.expected(), audience).run(stage, mpi);
      if (scenario.lesson() != null) {
        audience.terminal().heading("$ laggard report " + job.name());
        stage.laggard(List.of("report", job.name())).inheritIO().start().waitFor();
      }
    }
    if (scenario.lesson() != null) {
      audience.terminal().heading("The answer");
      audience.terminal().paragraph(scenario.lesson());
    }
    return allFound;
  }
}

package org.laggard.cli.server;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.laggard.alerts.monitoring.MonitoringFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "monitoring",
    description = "Writes the files for Prometheus, Alertmanager and Grafana, and the runbooks.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class MonitoringCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "DIR",
      description = "Rules, dashboards and runbooks in it are replaced; configurations are kept.")
  private Path folder;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    PrintWriter console = spec.commandLine().getErr();
    MonitoringFiles.writeAll(folder).forEach(file -> console.println("Kept " + file + "."));
    console.println("Wrote prometheus, alertmanager, grafana and runbooks in " + folder + ".");
    return 0;
  }
}

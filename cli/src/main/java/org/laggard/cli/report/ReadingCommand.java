package org.laggard.cli.report;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.laggard.alerts.api.Job;
import org.laggard.alerts.api.Json;
import org.laggard.alerts.api.Queries;
import org.laggard.alerts.client.ServerClient;
import org.laggard.alerts.content.Tone;
import org.laggard.cli.text.Harmless;
import org.laggard.cli.text.Terminal;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that asks the server and prints the answer, as text or as JSON. */
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
abstract class ReadingCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON instead of text.")
  boolean json;

  @Override
  public final Integer call() {
    print(ServerClient.fromEnvironment(), Terminal.on(out()));
    return 0;
  }

  abstract void print(Queries queries, Terminal terminal);

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  /** For what is not the result. */
  final Terminal aside() {
    return Terminal.on(spec.commandLine().getErr());
  }

  final void printJson(Object result) {
    out().println(Json.pretty(result));
    out().flush();
  }

  /** An empty or quiet list is not good news when data has stopped flowing. */
  final void warnIfStale(Queries queries) {
    String problem = queries.cluster().problem();
    if (problem != null) {
      aside().headline(problem, Tone.WARNING);
    }
  }

  static Job find(Queries queries, String reference, int firstRank) {
    String unknown = "No job is known as \"%s\"; `laggard jobs` lists those that are.";
    return queries
        .job(reference, firstRank)
        .orElseThrow(() -> UserError.failed(unknown.formatted(Harmless.text(reference))));
  }
}

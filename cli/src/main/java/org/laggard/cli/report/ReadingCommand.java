package org.laggard.cli.report;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.laggard.report.api.Job;
import org.laggard.report.api.Json;
import org.laggard.report.api.Queries;
import org.laggard.report.content.Tone;
import org.laggard.report.terminal.Harmless;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.UserError;
import org.laggard.server.client.ServerClient;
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
    return queries.job(reference, firstRank).orElseThrow(() -> unknown(reference));
  }

  static UserError unknown(String reference) {
    return UserError.failed(
        "No job is known as \"%s\"; `laggard jobs` lists those that are."
            .formatted(Harmless.text(reference)));
  }
}

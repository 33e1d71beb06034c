package org.laggard.cli.report;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.check.CheckCommand;
import org.laggard.report.api.Node;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.api.Queries;
import org.laggard.report.content.NodeText;
import org.laggard.report.content.Verdict;
import org.laggard.report.terminal.Harmless;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;
import org.laggard.server.client.ServerClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "nodes",
    subcommands = CheckCommand.class,
    description = "Lists each host: when it was last heard, and its findings across jobs.")
public final class NodesCommand extends ReadingCommand {
  @Option(names = "--host", paramLabel = "NAME", description = "One host, with its past findings.")
  private @Nullable String host;

  @Override
  void print(Queries queries, Terminal terminal) {
    warnIfStale(queries);
    if (host == null) {
      printAll(queries.nodes(), terminal);
    } else {
      String unknown = "No host is known as \"%s\"; `laggard nodes` lists those that are.";
      UserError error = UserError.failed(unknown.formatted(Harmless.text(host)));
      printOne(queries.node(host).orElseThrow(() -> error), terminal);
      if (!json) {
        terminal.section(NodeText.changes(queries.nodeChanges(host)));
      }
    }
  }

  @Command(name = "clear", description = "Says that a bad node has been mended.")
  void clear(@Parameters(paramLabel = "HOST") String mended) {
    ServerClient.fromEnvironment().clear(mended);
    Terminal.on(out())
        .paragraph("Cleared " + mended + ": its past jobs no longer count against it.");
  }

  @Command(name = "retire", description = "Forgets a host until it is heard again.")
  void retire(@Parameters(paramLabel = "HOST") String retired) {
    ServerClient.fromEnvironment().retire(retired);
    Terminal.on(out())
        .paragraph("Retired " + retired + ": it is forgotten until it reports again.");
  }

  @Command(name = "drained", description = "Replaces the list of hosts that are out of service.")
  void drained(
      @Parameters(paramLabel = "FILE", description = "Host names; - is standard input.")
          String file)
      throws IOException {
    String names =
        file.equals("-")
            ? new String(System.in.readAllBytes(), StandardCharsets.UTF_8)
            : UserFiles.read(Path.of(file));
    ServerClient.fromEnvironment().setDrained(names);
    Terminal.on(out()).paragraph("Replaced the list of drained hosts.");
  }

  private void printAll(List<Node> nodes, Terminal terminal) {
    if (json) {
      printJson(nodes);
    } else if (nodes.isEmpty()) {
      terminal.paragraph(NodeText.NONE_HEARD);
    } else {
      terminal.heading(NodeText.summary(nodes));
      terminal.blankLine();
      terminal.table(NodeText.table(nodes, Instant.now()));
    }
  }

  private void printOne(NodeHistory history, Terminal terminal) {
    if (json) {
      printJson(history);
      return;
    }
    Instant now = Instant.now();
    Verdict verdict = NodeText.verdict(history.node(), now);
    terminal.headline(verdict.sentence(), verdict.tone());
    if (verdict.finding() != null) {
      terminal.evidence(verdict.finding());
    }
    NodeText.sections(history, now).forEach(terminal::section);
  }
}

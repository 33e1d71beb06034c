package org.laggard.cli;

import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints completion for bash and zsh: source <(laggard completion).")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    CommandLine laggard = Main.commandLine();
    PrintWriter out = laggard.getOut();
    out.println(AutoComplete.bash("laggard", laggard));
    out.flush();
  }
}

package org.laggard.cli.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.DataDirectory;
import org.laggard.server.ledger.Backup;
import org.laggard.server.ledger.Ledger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copies the history to a file, while the server runs.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class BackupCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "As given to 'laggard server' or 'laggard up' (default: theirs).")
  private @Nullable Path data;

  @Parameters(paramLabel = "FILE", description = "The copy, which must not exist yet.")
  private Path copy;

  @Override
  public Integer call() {
    Path ofServer = data == null ? DataDirectory.defaultFor("server") : data;
    Path ofUp = (data == null ? DataDirectory.defaultFor("up") : data).resolve("server");
    Backup.write(
        Stream.of(ofServer, ofUp)
            .filter(folder -> Files.exists(folder.resolve(Ledger.FILE_NAME)))
            .findFirst()
            .orElse(ofServer),
        copy);
    return 0;
  }
}

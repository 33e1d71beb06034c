package org.laggard.server.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/** Copies a ledger as it is at one moment, while its server goes on writing. */
public final class Backup {
  private Backup() {}

  /** The copy appears under its name only once it is whole, and replaces nothing. */
  public static void write(Path folder, Path copy) {
    Path ledger = folder.resolve(Ledger.FILE_NAME);
    if (!Files.isRegularFile(ledger)) {
      throw UserError.failed(
          "There is no ledger to be read in " + folder + "; give the server's --data folder.");
    }
    if (Files.exists(copy)) {
      throw UserError.failed(copy + " exists already; choose another name.");
    }
    try {
      Path partial = Files.createTempFile(copy.toAbsolutePath().getParent(), ".laggard", ".part");
      try (Handle sql = Connections.open(ledger, true)) {
        sql.execute("VACUUM INTO ?", partial.toString());
        Files.move(partial, copy);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw UserError.failed("Cannot write " + copy + ": " + UserFiles.cause(e) + ".");
    } catch (JdbiException e) {
      String reason = new LedgerException(e).getMessage();
      throw UserError.failed("Cannot copy " + ledger + " to " + copy + ": " + reason + ".");
    }
  }
}

package org.laggard.server.warn;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Finding;

/** A way to reach a job's owner. */
public interface Channel {
  /** What an owner is told, and as JSON the body of a webhook. */
  record Warning(
      String user,
      String runId,
      String job,
      @Nullable String schedulerJobId,
      String url,
      String subject,
      String message,
      Finding finding) {}

  /** The ledger knows it by this. */
  String name();

  /** Fails if it is worth trying again. */
  void send(Warning warning) throws IOException;
}

package org.laggard.report.api;

import java.util.Objects;
import org.laggard.schemas.RunIdentity;

/** How a run's owner is spelled in lists and filters. */
public final class Owners {
  private Owners() {}

  /** The uid, where the node knows no name. */
  public static String name(RunIdentity identity) {
    return Objects.requireNonNullElse(identity.getUser(), Long.toString(identity.getUid()));
  }
}

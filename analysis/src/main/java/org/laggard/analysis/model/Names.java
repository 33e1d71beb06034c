package org.laggard.analysis.model;

import static java.util.stream.Collectors.joining;

import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Executable;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.Software;

/** What a run and its program are called. */
public final class Names {
  private Names() {}

  /** The executable's name, or {@code atmosphere+ocean} where programs share one job. */
  public static @Nullable String application(Software software) {
    if (software.getExecutables().isEmpty()) {
      return null;
    }
    if (software.getExecutables().size() == 1) {
      return software.getExecutables().get(0).getName();
    }
    return software.getExecutables().stream()
        .map(Executable::getName)
        .distinct()
        .sorted()
        .collect(joining("+"));
  }

  public static String job(RunIdentity identity, Software software) {
    if (identity.getName() != null) {
      return identity.getName();
    }
    if (identity.getSchedulerJobId() != null) {
      return identity.getSchedulerJobId();
    }
    String application = application(software);
    return application != null ? application : identity.getRunId();
  }
}

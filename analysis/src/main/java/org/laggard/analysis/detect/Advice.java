package org.laggard.analysis.detect;

import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Remedies;
import org.laggard.schemas.Software;

/** For advice that depends on the application or the MPI library. */
public final class Advice {
  private Advice() {}

  /** The application's own remedy and then the general one, or the general one alone. */
  public static String byApplication(Software software, Remedies.Topic topic, String general) {
    return Remedies.of(software, topic).map(own -> own + " " + general).orElse(general);
  }

  /** The sentence for the library in use, or all three if that is unknown. */
  public static String byLibrary(MpiFamily family, String openMpi, String mpich, String intel) {
    return switch (family) {
      case OPEN_MPI_4, OPEN_MPI_5 -> openMpi;
      case MPICH -> mpich;
      case INTEL_MPI -> intel;
      case UNKNOWN -> openMpi + mpich + intel;
    };
  }
}

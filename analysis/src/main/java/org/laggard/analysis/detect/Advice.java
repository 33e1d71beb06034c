package org.laggard.analysis.detect;

import org.laggard.schemas.MpiFamily;

/** For advice that names a setting of the MPI library. */
public final class Advice {
  private Advice() {}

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

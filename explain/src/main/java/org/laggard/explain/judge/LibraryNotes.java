package org.laggard.explain.judge;

import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import org.laggard.explain.model.LaunchLog;
import org.laggard.schemas.Units;

/**
 * What the MPI library's own lines in a launch log say: where ranks ran, over what, and how they
 * ended.
 */
final class LibraryNotes {
  private LibraryNotes() {}

  static void tell(LaunchLog log, Draft draft) {
    LaunchLog.Library library = log.library();
    if (!log.ranksByHost().isEmpty()) {
      List<String> hosts =
          log.ranksByHost().stream().map(on -> on.host() + " (" + on.ranks() + ")").toList();
      draft.note("Ranks by host: %s.", Units.list(hosts));
    }
    if (library.fabric() != null) {
      boolean tcp = library.fabric().matches("(?:tcp|sockets)\\b.*");
      draft.note(
          "The fabric provider is %s%s%s.",
          library.fabric(),
          library.libfabric() == null ? "" : " (libfabric " + library.libfabric() + ")",
          tcp ? ", so traffic between nodes goes over TCP, not RDMA" : "");
    }
    if (library.initialised() > 0) {
      draft.note(
          "%s reached MPI_Init (PMI init), and %d reached MPI_Finalize.",
          Units.count(library.initialised(), "rank"), library.finalised());
    }
    tellFailure(log, draft);
    if (log.hops().isEmpty()) {
      draft.note("The log has none of Hydra's launch lines; `I_MPI_HYDRA_DEBUG=1` adds them.");
    }
  }

  private static void tellFailure(LaunchLog log, Draft draft) {
    LaunchLog.Failure failure = log.failure();
    if (failure.call() != null || !failure.ranks().isEmpty()) {
      String who =
          failure.ranks().isEmpty()
              ? "The library"
              : "%s (%s)"
                  .formatted(Units.count(failure.ranks().size(), "rank"), range(failure.ranks()));
      draft.note(
          "%s reported a failed MPI call%s%s.",
          who,
          failure.call() == null ? "" : ", first " + failure.call(),
          failure.cause() == null ? "" : ": " + failure.cause());
    }
    if (failure.ending() != null) {
      draft.note("The job was ended with: %s.", failure.ending());
    }
    boolean allStarted = Objects.equals(log.ranks(), log.library().initialised());
    boolean misuse = failure.cause() != null && failure.cause().matches("(?i)(?:null|invalid) .*");
    if (allStarted && misuse) {
      draft.note(
          "The launch worked and every rank started. The application passed MPI a bad argument, which is no network or launch fault.");
    }
  }

  private static String range(SortedSet<Integer> ranks) {
    boolean gapless = ranks.size() > 2 && ranks.last() - ranks.first() == ranks.size() - 1;
    return gapless ? ranks.first() + " to " + ranks.last() : Units.list(ranks);
  }
}

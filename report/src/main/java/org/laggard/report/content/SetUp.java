package org.laggard.report.content;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.Units;

/** What differs in how two runs were set up. What either run did not record is not a change. */
public final class SetUp {
  /** How the mark begins that stands for a value which may be secret. */
  public static final String HIDDEN = "(hidden ";

  private static final String UNSET = "(unset)";

  public record Change(String what, String a, String b) {}

  private final Job a;
  private final Job b;
  private final List<Change> changes = new ArrayList<>();

  private SetUp(Job a, Job b) {
    this.a = a;
    this.b = b;
  }

  static List<Change> changes(Job a, Job b) {
    SetUp setUp = new SetUp(a, b);
    setUp.compareSoftware();
    setUp.compareSettings();
    setUp.comparePlacement();
    return setUp.changes;
  }

  private void compareSoftware() {
    if (!differ("Program", job -> JobText.programs(job.report()))) {
      differ("Build of the program", SetUp::fingerprints);
    }
    differ("MPI library", job -> job.report().getSoftware().getLibrary());
    differ("Launcher", job -> launcher(job.report().getSoftware().getLauncher()));
  }

  /** Only ranks record them, so a run without any has nothing to compare. */
  private void compareSettings() {
    if (hadRanks(a) != hadRanks(b)) {
      return;
    }
    SortedSet<String> names = new TreeSet<>(settings(a).keySet());
    names.addAll(settings(b).keySet());
    if (a.report().getIdentity().getUid() != b.report().getIdentity().getUid()) {
      // Two users' marks differ even for the same value.
      names.removeIf(name -> isHidden(a, name) && isHidden(b, name));
    }
    names.forEach(
        name ->
            differ(
                name,
                settings(a).getOrDefault(name, UNSET),
                settings(b).getOrDefault(name, UNSET)));
  }

  private void comparePlacement() {
    differ("Partition", job -> job.report().getIdentity().getPartition());
    differ("Ranks", job -> job.report().getRanks());
    differ("Nodes", job -> job.report().getNodes());
    differ("Cores", job -> job.report().getCores() == 0 ? null : job.report().getCores());
    if (!a.hosts().isEmpty() && !b.hosts().isEmpty()) {
      differ("Hosts not in the other run", hostsOnlyIn(a, b), hostsOnlyIn(b, a));
    }
    compareBinding();
  }

  /** Ranks pair up by number, so a run of another size is compared as far as both go. */
  private void compareBinding() {
    Map<Integer, String> first = binding(a);
    Map<Integer, String> second = binding(b);
    List<Integer> moved =
        first.keySet().stream()
            .filter(rank -> second.containsKey(rank) && !second.get(rank).equals(first.get(rank)))
            .sorted()
            .toList();
    if (!moved.isEmpty()) {
      int rank = moved.get(0);
      String others = moved.size() == 1 ? "" : " (and " + (moved.size() - 1) + " more)";
      differ(
          "Binding of rank " + rank + others,
          "CPUs " + first.get(rank),
          "CPUs " + second.get(rank));
    }
  }

  private boolean differ(String what, Function<Job, @Nullable Object> property) {
    String first = Objects.toString(property.apply(a), "");
    String second = Objects.toString(property.apply(b), "");
    return !first.isEmpty() && !second.isEmpty() && differ(what, first, second);
  }

  private boolean differ(String what, String first, String second) {
    boolean differs = !first.equals(second);
    if (differs) {
      changes.add(new Change(what, first, second));
    }
    return differs;
  }

  private static boolean isHidden(Job job, String name) {
    return settings(job).getOrDefault(name, UNSET).startsWith(HIDDEN);
  }

  private static boolean hadRanks(Job job) {
    return job.report().getEfficiency().getParallel() != null;
  }

  private static Map<String, String> settings(Job job) {
    return job.report().getSoftware().getSettings();
  }

  private static String fingerprints(Job job) {
    return job.report().getSoftware().getExecutables().stream()
        .map(Executable::getFingerprint)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(", "));
  }

  private static @Nullable String launcher(Launcher launcher) {
    return switch (launcher) {
      case OPEN_MPI_4 -> "Open MPI 4";
      case OPEN_MPI_5 -> "Open MPI 5";
      case MPICH_HYDRA -> "MPICH's Hydra";
      case INTEL_HYDRA -> "Intel MPI's Hydra";
      case SRUN -> "srun";
      case UNKNOWN -> null;
    };
  }

  private static String hostsOnlyIn(Job job, Job other) {
    Set<String> shared = new HashSet<>(other.hosts());
    List<String> own = job.hosts().stream().filter(host -> !shared.contains(host)).toList();
    return own.isEmpty() ? "(none)" : Units.list(own);
  }

  private static Map<Integer, String> binding(Job job) {
    return job.perRank().stream()
        .filter(rank -> rank.allowedCpus() != null)
        .collect(Collectors.toMap(Job.Rank::rank, Job.Rank::allowedCpus, (one, unused) -> one));
  }
}

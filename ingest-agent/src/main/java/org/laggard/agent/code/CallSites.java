package org.laggard.agent.code;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.laggard.agent.files.RankFile;
import org.laggard.schemas.CallSite;
import org.laggard.schemas.CodePlace;

/** Sums a run's call sites over its ranks, and has those that matter named. */
public final class CallSites {
  private static final int MOST_LISTED = 12;
  private static final int MOST_SUMMED = 4096;
  private static final int MOST_ASKED_AT_ONCE = 64;

  /** Its sites say nothing of the script. */
  private static final String MPI4PY = "MPI.cpython-";

  private record Key(String call, String library, long offset) {
    static Key of(RankFile.Site site) {
      return new Key(site.call(), site.library(), site.offset());
    }
  }

  /** Where a site is in one process that has it. */
  private record Address(int pid, long address) {}

  private final Map<Key, Long> nanos = new HashMap<>();
  private final Map<Key, CodePlace> names = new HashMap<>();
  private final Map<Key, Address> addresses = new HashMap<>();
  private final Map<Address, Key> asked = new HashMap<>();
  private final Map<Integer, Key> inProgress = new HashMap<>();

  /** Before the ranks' files are added anew. */
  public void clear() {
    nanos.clear();
  }

  /** {@code current} is the row of the rank's latest call. */
  public void add(RankFile file, int current) {
    for (int row = 1; row < file.siteRows() && nanos.size() < MOST_SUMMED; row++) {
      RankFile.Site site = file.site(row);
      nanos.merge(Key.of(site), site.nanos(), (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b);
      if (row == current) {
        inProgress.put(file.rank(), Key.of(site));
      }
    }
  }

  /** Sites can be named only while a process has them. */
  public void learn(RankFile file, int pid) {
    for (int row = 1;
        row < file.siteRows() && addresses.size() + names.size() < MOST_SUMMED;
        row++) {
      RankFile.Site site = file.site(row);
      if (!names.containsKey(Key.of(site))) {
        addresses.putIfAbsent(Key.of(site), new Address(pid, site.address()));
      }
    }
  }

  /**
   * Commands for the sites that have no name yet, those that ranks stand at and the dearest first.
   */
  List<String> questions() {
    asked.clear();
    Set<Key> current = new HashSet<>(addresses.isEmpty() ? List.of() : inProgress.values());
    addresses.keySet().stream()
        .sorted(
            Comparator.comparingLong(
                key -> current.contains(key) ? Long.MIN_VALUE : -nanos.getOrDefault(key, 0L)))
        .limit(MOST_ASKED_AT_ONCE)
        .toList()
        .forEach(key -> asked.put(Objects.requireNonNull(addresses.remove(key)), key));
    return asked.keySet().stream()
        .map(at -> "site " + at.pid() + " " + Long.toHexString(at.address()))
        .toList();
  }

  boolean hasQuestions() {
    return !addresses.isEmpty();
  }

  /** A site that got no answer keeps its offset, and is not asked about again. */
  void take(Readout readout) {
    asked.forEach(
        (at, key) -> {
          Readout.Seen seen = readout.byPid.get(at.pid());
          List<Spot> spots =
              seen == null ? List.of() : seen.sites.getOrDefault(at.address(), List.of());
          List<Spot> own = Glimpse.own(spots);
          names.put(
              key,
              spots.isEmpty() || spots.get(0).name().isEmpty()
                  ? unnamed(key)
                  : (own.isEmpty() ? spots : own).get(0).place());
          addresses.remove(key);
        });
  }

  List<CodePlace> placeOf(int rank) {
    Key key = inProgress.get(rank);
    return key == null ? List.of() : List.of(place(key));
  }

  /** A compiler may make several calls of one line. */
  List<CallSite> dearest() {
    Map<List<Object>, CallSite> byLine = new HashMap<>();
    nanos.forEach(
        (key, time) -> {
          CallSite site =
              byLine.computeIfAbsent(
                  List.of(key.call(), place(key)),
                  line -> new CallSite(key.call(), place(key), 0.0));
          site.setSecondsSummed(site.getSecondsSummed() + time / 1e9);
        });
    return byLine.values().stream()
        .filter(
            site -> site.getSecondsSummed() > 0 && !site.getPlace().getLibrary().startsWith(MPI4PY))
        .sorted(Comparator.comparingDouble(site -> -site.getSecondsSummed()))
        .limit(MOST_LISTED)
        .toList();
  }

  private CodePlace place(Key key) {
    return Objects.requireNonNullElseGet(names.get(key), () -> unnamed(key));
  }

  /** The byte before a return address is still in the line of the call. */
  private static CodePlace unnamed(Key key) {
    return Spot.atOffset(key.library(), key.offset() - 1);
  }
}

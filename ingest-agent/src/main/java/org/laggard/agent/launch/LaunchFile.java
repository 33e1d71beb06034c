package org.laggard.agent.launch;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.Facts;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.schemas.Launcher;

/** One process's mark in a launch, as {@code src/main/c/launch/mark.h} describes it. Untrusted. */
public final class LaunchFile {
  private static final String VERSION = "1";
  private static final Set<String> DECIMALS =
      Set.of("started", "arrived", "ended", "stepd", "status", "rank", "size", "subtree", "pid");

  enum Role {
    COMMAND,
    LAUNCHER,
    HOP,
    CARRIER,
    DAEMON,
    PROLOG,
    TASK
  }

  private final Map<String, String> entries;
  private final Map<String, Long> numbers = new HashMap<>();
  private final Role role;
  private final boolean locked;

  private LaunchFile(Map<String, String> entries, boolean locked) throws MalformedFileException {
    this.locked = locked;
    this.entries = Map.copyOf(entries);
    try {
      role = Role.valueOf(entries.getOrDefault("role", "").toUpperCase(Locale.ROOT));
      entries.forEach(this::readNumber);
    } catch (IllegalArgumentException e) {
      throw new MalformedFileException("it has an unknown role or a malformed number");
    }
    require("run", "started");
    switch (role) {
      case HOP -> require("hop", "target");
      case TASK -> require("rank");
      default -> {}
    }
  }

  /**
   * Reads from the buffer's position to its limit. An entry that is still being written is left
   * out.
   */
  public static LaunchFile parse(ByteBuffer bytes, boolean locked) throws MalformedFileException {
    if (IntStream.range(bytes.position(), bytes.limit()).filter(i -> bytes.get(i) == 0).count()
        > Facts.MAX_ENTRIES) {
      throw new MalformedFileException("it has more than " + Facts.MAX_ENTRIES + " entries");
    }
    Map<String, String> entries = Facts.parse(bytes.duplicate());
    if (!VERSION.equals(entries.get("laggard-launch"))) {
      throw new MalformedFileException("it is no launch file of version " + VERSION);
    }
    return new LaunchFile(entries, locked);
  }

  /** Whether its process was alive when it was read. */
  public boolean isLocked() {
    return locked;
  }

  /** The same in every file of one launch, on every host. */
  public String token() {
    return entries.getOrDefault("run", "");
  }

  /**
   * All entries: among them the keys of {@code common/identity.h}, and a task's {@code executable}.
   */
  public Map<String, String> environment() {
    return entries;
  }

  /** The launcher that a mark's or a rank's facts name. */
  public static Launcher launcherIn(Map<String, String> facts, Launcher otherwise) {
    return switch (facts.getOrDefault("launcher", "")) {
      case "open-mpi-4" -> Launcher.OPEN_MPI_4;
      case "open-mpi-5" -> Launcher.OPEN_MPI_5;
      case "mpich-hydra" -> Launcher.MPICH_HYDRA;
      case "intel-hydra" -> Launcher.INTEL_HYDRA;
      case "srun" -> Launcher.SRUN;
      default -> otherwise;
    };
  }

  /** Whether the launch host has an agent: see {@code begin_new_run}. */
  boolean launcherReports() {
    return token().startsWith("reported-");
  }

  /** The latest instant that it tells of. */
  public long latestNanos() {
    return Stream.of("started", "arrived", "ended")
        .mapToLong(key -> numbers.getOrDefault(key, 0L))
        .max()
        .orElseThrow();
  }

  Role role() {
    return role;
  }

  long startedNanos() {
    return numbers.getOrDefault("started", 0L);
  }

  @Nullable Long number(String key) {
    return numbers.get(key);
  }

  private void readNumber(String key, String value) {
    if (key.equals("hop")) {
      numbers.put(key, Long.parseUnsignedLong(value, 16));
    } else if (DECIMALS.contains(key)) {
      long number = Long.parseLong(value);
      if (number < 0) {
        throw new NumberFormatException(value);
      }
      numbers.put(key, number);
    }
  }

  private void require(String... keys) throws MalformedFileException {
    for (String key : keys) {
      if (entries.getOrDefault(key, "").isEmpty()) {
        throw new MalformedFileException("it has no " + key);
      }
    }
  }
}

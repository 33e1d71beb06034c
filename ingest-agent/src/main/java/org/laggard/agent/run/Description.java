package org.laggard.agent.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.launch.LaunchFile;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.Secrets;
import org.laggard.schemas.Software;

/**
 * Who started a run and what it runs, pieced together from its files, each of which knows a part.
 * The keys are those of {@code common/identity.h}. A rank's word counts before a launcher's.
 */
final class Description {
  static final int MAX_EXECUTABLES = 16;
  static final int MAX_NAME_CHARS = 256;
  private static final int RUN_ID_BYTES = 10;
  private static final String SETTING = "env.";
  private static final List<String> NAMES =
      List.of(
          "name",
          "job",
          "step",
          "restarts",
          "array_job",
          "array_task",
          "account",
          "partition",
          "warnings",
          "library");

  private final Map<String, String> names = new HashMap<>();
  private final Map<String, String> settings = new TreeMap<>();
  private final List<Executable> executables = new ArrayList<>();
  private @Nullable Executable task;
  private Launcher launcher = Launcher.UNKNOWN;
  private MpiFamily family = MpiFamily.UNKNOWN;

  /** The owner is part of the id, so that no user can add to another's run by copying its token. */
  static String runId(String cluster, long uid, String token) {
    return Secrets.sha256Hex(cluster + '\0' + uid + '\0' + token, RUN_ID_BYTES);
  }

  /** Starts from what earlier files of the run said, keeping the numbers of its executables. */
  void resume(RunIdentity identity, Software software, boolean hadRanks) {
    name("name", identity.getName());
    name("job", identity.getSchedulerJobId());
    name("step", identity.getSchedulerStepId());
    name("restarts", Integer.toString(identity.getRestartCount()));
    name("array_job", identity.getArrayJobId());
    name("array_task", identity.getArrayTaskId());
    name("account", identity.getAccount());
    name("partition", identity.getPartition());
    name("warnings", identity.getWarnings() == null ? null : "0");
    name("library", software.getLibrary());
    settings.putAll(Secrets.scrub(software.getSettings()));
    launcher = software.getLauncher();
    family = software.getFamily();
    if (hadRanks) {
      executables.addAll(software.getExecutables());
    } else {
      task = software.getExecutables().stream().findFirst().orElse(null);
    }
  }

  /** Returns the number of the rank's executable. */
  int addRank(Map<String, String> facts, MpiFamily rankFamily) {
    if (executables.isEmpty()) {
      NAMES.forEach(key -> name(key, facts.get(key)));
      launcher = LaunchFile.launcherIn(facts, launcher);
      family = rankFamily;
      takeSettings(facts);
    }
    Executable executable =
        executable(facts.getOrDefault("executable", "unknown"), facts.get("fingerprint"));
    if (!executables.contains(executable) && executables.size() < MAX_EXECUTABLES) {
      executables.add(executable);
    }
    return Math.max(0, executables.indexOf(executable));
  }

  void addLaunch(Map<String, String> facts) {
    NAMES.stream().filter(key -> !names.containsKey(key)).forEach(key -> name(key, facts.get(key)));
    if (launcher == Launcher.UNKNOWN) {
      launcher = LaunchFile.launcherIn(facts, launcher);
    }
    if (settings.isEmpty()) {
      takeSettings(facts);
    }
    // A task's program may be a script that goes on to run the ranks' own.
    String taskProgram = facts.get("executable");
    if (task == null && taskProgram != null) {
      task = executable(taskProgram, null);
    }
  }

  RunIdentity identity(String runId, long uid, @Nullable String user) {
    return new RunIdentity(
        runId,
        uid,
        user,
        names.get("name"),
        names.get("job"),
        names.get("step"),
        names.get("array_job"),
        names.get("array_task"),
        Cores.leadingNumber(names.get("restarts")),
        names.get("account"),
        names.get("partition"),
        "0".equals(names.get("warnings")) ? Boolean.FALSE : null);
  }

  /** A job without ranks, such as {@code mpirun hostname}, goes by what the launcher started. */
  Software software() {
    List<Executable> programs =
        executables.isEmpty() && task != null ? List.of(task) : List.copyOf(executables);
    return new Software(programs, family, names.get("library"), launcher, new TreeMap<>(settings));
  }

  private void takeSettings(Map<String, String> facts) {
    Map<String, String> found = new HashMap<>();
    facts.forEach(
        (key, value) -> {
          if (key.startsWith(SETTING)) {
            found.put(key.substring(SETTING.length()), value);
          }
        });
    settings.clear();
    settings.putAll(Secrets.scrub(found));
  }

  private void name(String key, @Nullable String value) {
    if (value != null && !value.isBlank()) {
      names.put(key, shortened(value));
    }
  }

  private static Executable executable(String path, @Nullable String fingerprint) {
    return new Executable(
        shortened(path.substring(path.lastIndexOf('/') + 1)),
        path.substring(0, Math.min(path.length(), 1024)),
        fingerprint == null ? null : shortened(fingerprint));
  }

  private static String shortened(String text) {
    return text.substring(0, Math.min(text.length(), MAX_NAME_CHARS));
  }
}

package org.laggard.agent.run;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.Intake;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.launch.HostPart;
import org.laggard.agent.launch.LaunchFile;
import org.laggard.agent.launch.UnseenTasks;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.LauncherProcess;

/** The launcher hook's files of one run on this node. They are read afresh for each sample. */
final class LaunchMarks {
  private static final int MAX_FILE_BYTES = 16 << 10;

  /** Bounds the heap that one sample takes; a real file needs about 1.5 KiB of it. */
  private static final int MAX_RUN_HEAP_BYTES = 16 << 20;

  private static final int HEAP_BYTES_PER_ENTRY = 128;

  private final List<UserFile> files = new ArrayList<>();
  private final UnseenTasks unseenTasks = new UnseenTasks();
  private boolean aliveAtLastLook;
  private long lastAliveNanos;

  static String tokenOf(UserFile file) throws IOException, MalformedFileException {
    return LaunchFile.parse(file.readAll(MAX_FILE_BYTES), true).token();
  }

  void add(UserFile file) {
    files.add(file);
  }

  /** {@code earlier} is the part of files that are gone. */
  @Nullable LaunchPart read(
      Description description, CallTables tables, long nowNanos, @Nullable LaunchPart earlier) {
    List<LaunchFile> contents = new ArrayList<>();
    int heapLeft = MAX_RUN_HEAP_BYTES;
    for (UserFile file : files) {
      try {
        boolean locked = file.isLocked();
        ByteBuffer bytes = file.readAll(Math.min(heapLeft, MAX_FILE_BYTES));
        LaunchFile content = LaunchFile.parse(bytes, locked);
        heapLeft -= bytes.limit() + HEAP_BYTES_PER_ENTRY * content.environment().size();
        description.addLaunch(content.environment());
        contents.add(content);
      } catch (IOException | MalformedFileException e) {
        tables.addGap(GapReason.UNREADABLE_FILE, 1);
      }
    }
    if (contents.isEmpty()) {
      return earlier;
    }
    boolean alive = contents.stream().anyMatch(LaunchFile::isLocked);
    // Marks that are found dead may have waited for an agent for days.
    lastAliveNanos =
        Math.max(
            alive || aliveAtLastLook ? nowNanos : lastAliveNanos,
            contents.stream().mapToLong(LaunchFile::latestNanos).max().orElseThrow());
    aliveAtLastLook = alive;
    LaunchPart part = new HostPart(contents, lastAliveNanos).build();
    part.setLastAliveNanos(alive ? null : lastAliveNanos);
    unseenTasks.addTo(part, contents, files.get(0).uid(), nowNanos);
    return earlier == null ? part : resumed(earlier, part);
  }

  /** What happened first stands, and later hops and tasks join it. */
  private static LaunchPart resumed(LaunchPart earlier, LaunchPart later) {
    LauncherProcess script = earlier.getLauncher();
    LauncherProcess launcher = later.getLauncher();
    Long lastAliveNanos = later.getLastAliveNanos();
    for (int field = 0; field < later.getSchema().getFields().size(); field++) {
      Object first = earlier.get(field);
      if (first instanceof List<?> items && later.get(field) instanceof List<?> more) {
        later.put(
            field,
            Stream.concat(items.stream(), more.stream()).limit(Intake.MAX_FILES_PER_USER).toList());
      } else if (first != null && !first.equals(false) && !first.equals(0)) {
        later.put(field, first);
      }
    }
    later.setLastAliveNanos(lastAliveNanos);
    // A script that left its launcher in the background ended before the launch began.
    if (script != null && script.getRecognisedNanos() == null && launcher != null) {
      launcher.setStartedNanos(script.getStartedNanos());
      later.setLauncher(launcher);
    }
    return later;
  }
}

package org.laggard.agent.files;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Spares a listing from opening the files of runs that must wait their turn. It goes by the run's
 * tag in a file's name ({@code common/identity.h}), so a false tag can delay that file and no
 * other.
 */
final class Backlog {
  private final Map<String, Integer> heldFilesByTag = new HashMap<>();
  private final Set<String> crowdedOwners = new HashSet<>();
  private boolean leftFiles;
  private boolean splitRuns;

  void hold(UserFile file) {
    heldFilesByTag.merge(tagOf(file.name()), 1, Integer::sum);
  }

  void release(UserFile file) {
    heldFilesByTag.computeIfPresent(
        tagOf(file.name()), (tag, count) -> count == 1 ? null : count - 1);
  }

  /** The owner has as many runs as allowed. No more of them are begun in this listing. */
  void leaveRunsOf(long uid) {
    crowdedOwners.add(uid + "-");
    leftFiles = true;
  }

  /** A file was left unopened, and so may belong to a run that is being reported. */
  void leaveFile() {
    leftFiles = true;
    splitRuns = true;
  }

  boolean mustWait(String name) {
    if (crowdedOwners.isEmpty()) {
      return false;
    }
    String tag = tagOf(name);
    return crowdedOwners.contains(tag.substring(0, tag.indexOf('-') + 1))
        && !heldFilesByTag.containsKey(tag);
  }

  /** Returns whether the listing left files for the next. */
  boolean endListing() {
    boolean left = leftFiles;
    splitRuns &= left;
    leftFiles = false;
    crowdedOwners.clear();
    return left;
  }

  boolean mayHaveSplitRuns() {
    return splitRuns;
  }

  /** Empty for a name without one. */
  private static String tagOf(String name) {
    int suffix = name.lastIndexOf('.');
    int start = name.lastIndexOf('.', suffix - 1);
    return start < 0 ? "" : name.substring(start + 1, suffix);
  }
}

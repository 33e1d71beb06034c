package org.laggard.explain.read;

import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.explain.model.LaunchLog;
import org.laggard.explain.read.text.Sections;

/** The errors in a Hydra log, from the remote shell, the MPI library and the launcher. */
final class HydraFailure {
  private static final Pattern UNREACHABLE =
      Pattern.compile(
          "(?:unable to run bstrap_proxy on|ssh: Could not resolve hostname|ssh: connect to host) (\\w[\\w.-]*)");
  private static final Pattern FAILED_RANK =
      Pattern.compile(
          "\\[(\\d{1,9})] ERROR: \\w+:MPI:CALL_FAILED|\\(rank (\\d{1,9}) in comm \\d+\\): Fatal error");

  /** As Intel's message checker words it. */
  private static final Pattern CHECKED_CALL =
      Pattern.compile("(?i)ERROR:\\s+mpi_([a-z_]*[a-z])_*\\(");

  private static final Pattern CHECKED_CAUSE =
      Pattern.compile("CALL_FAILED: error\\s+\\[\\d+] ERROR:\\s+([^\\n]{1,80}?)\\.? *(?:\\n|$)");
  private static final Pattern FATAL =
      Pattern.compile("Fatal error in (?:P?MPI|internal)_(\\w+): ([^,\\n]{1,80})");
  private static final Pattern ENDING =
      Pattern.compile(
          "(?:EXIT STRING: |KILLED BY SIGNAL: |(?=execvp error))(\\w[\\w ./-]{0,200}\\([\\w ]{1,40}\\))");

  private HydraFailure() {}

  static LaunchLog.Failure read(String text) {
    SortedSet<Integer> ranks = new TreeSet<>();
    FAILED_RANK.matcher(text).results().forEach(m -> ranks.add(Integer.valueOf(Sections.group(m))));
    Matcher fatal = FATAL.matcher(text);
    boolean isFatal = fatal.find();
    String call = isFatal ? fatal.group(1) : Sections.first(CHECKED_CALL, text);
    String ending = Sections.first(ENDING, text);
    return new LaunchLog.Failure(
        UNREACHABLE.matcher(text).results().map(host -> host.group(1)).distinct().toList(),
        ranks,
        call == null ? null : "MPI_" + Character.toUpperCase(call.charAt(0)) + call.substring(1),
        isFatal ? fatal.group(2) : Sections.first(CHECKED_CAUSE, text),
        ending == null ? null : ending.replaceFirst("^\\d", "signal $0"));
  }
}

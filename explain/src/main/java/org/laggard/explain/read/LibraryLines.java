package org.laggard.explain.read;

import static org.laggard.schemas.Units.count;
import static org.laggard.schemas.Units.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.read.text.Sections;
import org.laggard.report.content.Wording;

/**
 * Retells what the MPI library's own lines in a launch log say: over what its ranks ran, and how
 * they ended.
 */
record LibraryLines(String text) {
  private static final Pattern FABRIC =
      Pattern.compile(
          "libfabric provider: *([\\w;:,]+)|MPI startup\\(\\): (?:shm and )?(\\w+) data transfer mode");
  private static final Pattern LIBFABRIC = Pattern.compile("libfabric version: *([\\w.-]+)");
  private static final Pattern FAILED_RANK =
      Pattern.compile(
          "\\[(\\d{1,9})] ERROR: \\w+:MPI:CALL_FAILED|\\(rank (\\d{1,9}) in comm \\d+\\): Fatal error");

  /** As the library words it, or Intel's message checker. */
  private static final Pattern CALL =
      Pattern.compile(
          "Fatal error in (?:P?MPI|internal)_(\\w+): |(?i:ERROR:\\s+mpi_([a-z_]*[a-z])_*\\()");

  private static final Pattern CAUSE =
      Pattern.compile(
          "Fatal error in \\w+: ([^,\\n]{1,80})|CALL_FAILED: error\\s+\\[\\d+] ERROR:\\s+([^\\n]{1,80}?)\\.? *(?:\\n|$)");
  private static final Pattern ENDING =
      Pattern.compile(
          "(?:EXIT STRING: |KILLED BY SIGNAL: |(?=execvp error))(\\w[\\w ./-]{0,200}\\([\\w ]{1,40}\\))");

  int initialised() {
    return text.split("cmd=response_to_init\\b", -1).length - 1;
  }

  List<String> sentences(@Nullable Integer ranks) {
    List<String> notes = new ArrayList<>();
    String fabric = Sections.first(FABRIC, text);
    if (fabric != null) {
      String tcp =
          fabric.matches("(?:tcp|sockets)\\b.*")
              ? ", so traffic between nodes goes over TCP, not RDMA"
              : "";
      notes.add(
          "The fabric provider is " + fabric + found(LIBFABRIC, " (libfabric {})") + tcp + ".");
    }
    if (initialised() > 0) {
      int finalised = text.split("cmd=finalize_ack\\b", -1).length - 1;
      notes.add(
          count(initialised(), "rank")
              + " reached MPI_Init (PMI init), and "
              + finalised
              + " reached MPI_Finalize.");
    }
    var failed = new TreeSet<Integer>();
    FAILED_RANK
        .matcher(text)
        .results()
        .forEach(m -> failed.add(Integer.valueOf(Sections.group(m))));
    String call = Wording.capitalised(found(CALL, "{}")).replaceFirst(".+", ", first MPI_$0");
    if (!call.isEmpty() || !failed.isEmpty()) {
      notes.add(who(failed) + " reported a failed MPI call" + call + found(CAUSE, ": {}") + ".");
    }
    notes.add(
        found(ENDING, "The job was ended with: {}.").replaceFirst("(?<=with: )\\d", "signal $0"));
    if (Objects.equals(ranks, initialised())
        && found(CAUSE, "{}").matches("(?i)(?:null|invalid) .*")) {
      notes.add(
          "The launch worked and every rank started. The application passed MPI a bad argument, which is no network or launch fault.");
    }
    return notes.stream().filter(note -> !note.isEmpty()).toList();
  }

  private String found(Pattern pattern, String sentence) {
    String words = Sections.first(pattern, text);
    return words == null ? "" : sentence.replace("{}", words);
  }

  private static String who(SortedSet<Integer> ranks) {
    boolean gapless = ranks.size() > 2 && ranks.last() - ranks.first() == ranks.size() - 1;
    String which = gapless ? ranks.first() + " to " + ranks.last() : list(ranks);
    return ranks.isEmpty() ? "The library" : count(ranks.size(), "rank") + " (" + which + ")";
  }
}

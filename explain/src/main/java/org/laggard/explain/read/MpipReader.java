package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.Reading;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Column;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.TextTable;

/** mpiP reports, verbose or concise. */
final class MpipReader {
  private static final Pattern BANNER = Pattern.compile("@ mpiP\\b");
  private static final Pattern HEADING =
      Pattern.compile("@-+ (?:MPI Time|Aggregate Time|Task Time)");
  private static final Layout TASKS = Layout.byNumber("Task\\W+AppTime", "task", "mpitime");
  private static final Layout SITES =
      Layout.byName("Call\\W+Site\\W+Time", "call", "[A-Z][a-z]\\w+", "mpi%");
  private static final String GAP = "[ \\t,;\"]";
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "MPI%1$s+Task%1$s+Assignment%1$s*:%1$s*(\\d{1,9})(?:%1$s+([\\w.-]+))?".formatted(GAP));
  private static final String FIGURE = "[\\s;|\"]+(" + Quantity.NUMBER + ")";
  private static final Pattern TOTAL = Pattern.compile("(?:\\*|Aggregate)" + FIGURE.repeat(3));
  private static final Pattern MEAN = Pattern.compile("\\bMean" + FIGURE.repeat(2));
  private static final Pattern LEAST =
      Pattern.compile("\\bMin" + FIGURE.repeat(2) + "\\s+\\d+\\s+(\\d{1,9})\\s+Stddev");

  private final String text;
  private final Caveats caveats = new Caveats();
  private final Map<Integer, String> hosts = new HashMap<>();

  private MpipReader(String text) {
    this.text = text;
  }

  static List<Reading> read(String text) {
    if (!BANNER.matcher(text).find()
        && !HEADING.matcher(text).find()
        && !TASKS.marker().matcher(text).find()) {
      return List.of();
    }
    return Sections.startingAt(BANNER, text).stream()
        .flatMap(report -> Sections.startingAt(TASKS.marker(), report).stream())
        .map(report -> new MpipReader(report).read())
        .toList();
  }

  private Reading read() {
    int assigned = readAssignments();
    List<Profile.Rank> perRank = perRank();
    Matcher total = TOTAL.matcher(timeSection());
    boolean totalled = total.find();
    Matcher mean = MEAN.matcher(timeSection());
    boolean concise = perRank.isEmpty() && mean.find();
    Integer ranks = null;
    if (assigned > 0 || totalled) {
      int listed = perRank.isEmpty() ? 0 : perRank.get(perRank.size() - 1).rank() + 1;
      ranks = Math.max(assigned, listed);
    }
    if (concise && totalled) {
      ranks = (int) Math.round(ratio(total.group(1), mean.group(1)));
    }
    ranks = ranks != null && ranks > 0 ? ranks : null;
    if (!concise && perRank.size() < 2 && ranks != null && ranks > 1) {
      caveats.add(
          "Its table of times by task is missing, or has lost the breaks between its lines.");
    }
    if (BANNER.matcher(text).find() && !text.contains("End of Report")) {
      caveats.add("The report stops before its end.");
    }
    Profile profile =
        new Profile(
            ranks,
            concise ? Quantity.parse(mean.group(1)) : null,
            concise ? Quantity.parse(mean.group(2)) : null,
            totalled ? Quantity.parse(total.group(3)) : null,
            null,
            leastWaiting(),
            perRank,
            calls(ranks),
            List.of());
    return new Reading(Format.MPIP, profile, caveats.toList());
  }

  private static double ratio(String sum, String mean) {
    return requireNonNullElse(Quantity.parse(sum), 0.0)
        / requireNonNullElse(Quantity.parse(mean), 0.0);
  }

  /** Other sections have rows that begin with a star too. */
  private String timeSection() {
    int start = Math.max(0, text.indexOf("AppTime"));
    int end = text.indexOf("@-", start);
    return text.contains("AppTime") ? text.substring(start, end < 0 ? text.length() : end) : "";
  }

  private int readAssignments() {
    int ranks = 0;
    for (Matcher task = ASSIGNMENT.matcher(text); task.find(); ) {
      int rank = Integer.parseInt(task.group(1));
      ranks = Math.max(ranks, rank + 1);
      if (task.group(2) != null && !task.group(2).startsWith("-")) {
        hosts.put(rank, task.group(2));
      }
    }
    return ranks;
  }

  private List<Profile.Rank> perRank() {
    Map<Integer, Profile.Rank> byRank = new TreeMap<>();
    for (TextTable table : TextTable.find(text, TASKS, caveats)) {
      table.reportUnread();
      Column app = table.column("apptime");
      Column mpi = table.column("mpitime");
      Column percent = table.column("mpi%");
      for (int i = 0; i < table.size(); i++) {
        Integer rank = table.rank(i, table.key());
        Double seconds = table.number(i, mpi);
        if (rank != null && seconds != null) {
          byRank.put(
              rank,
              new Profile.Rank(
                  rank,
                  hosts.get(rank),
                  seconds,
                  table.number(i, app),
                  table.number(i, percent),
                  false));
        }
      }
    }
    return List.copyOf(byRank.values());
  }

  private Profile.@Nullable Rank leastWaiting() {
    Matcher least = LEAST.matcher(timeSection());
    Double seconds = least.find() ? Quantity.parse(least.group(2)) : null;
    if (seconds == null) {
      return null;
    }
    int rank = Integer.parseInt(least.group(3));
    return new Profile.Rank(rank, hosts.get(rank), seconds, null, null, false);
  }

  private List<Profile.Call> calls(@Nullable Integer ranks) {
    List<Profile.Call> calls = new ArrayList<>();
    for (TextTable table : TextTable.find(text, SITES, caveats)) {
      for (int i = 0; i < table.size(); i++) {
        Double milliseconds = table.number(i, table.column("time"));
        calls.add(
            new Profile.Call(
                "MPI_" + table.text(i, table.key()),
                table.rank(i, table.column("site")),
                milliseconds == null || ranks == null ? null : milliseconds / 1000 / ranks,
                table.number(i, table.column("mpi%"))));
      }
    }
    return calls;
  }
}

package org.laggard.explain.read;

import static java.lang.Double.NaN;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.Reading;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Paste;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.TextTable;

/** mpiP reports, verbose or concise. */
record MpipReader(String text, Caveats caveats, Map<Integer, String> hosts) {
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

  /** Two figures of three digits put their ratio out by up to this. */
  private static final double ROUNDING = 1.01;

  static List<Reading> read(String text) {
    if (!BANNER.matcher(text).find()
        && !HEADING.matcher(text).find()
        && !TASKS.marker().matcher(text).find()) {
      return List.of();
    }
    return Sections.startingAt(BANNER, text).stream()
        .flatMap(report -> Sections.startingAt(TASKS.marker(), report).stream())
        .map(report -> new MpipReader(report, new Caveats(), new HashMap<>()).read())
        .toList();
  }

  private Reading read() {
    int assigned = readAssignments();
    List<Profile.Rank> perRank = perRank();
    Matcher total = TOTAL.matcher(timeSection());
    boolean totalled = total.find();
    Matcher mean = MEAN.matcher(timeSection());
    boolean concise = perRank.isEmpty() && mean.find();
    double wall =
        concise
            ? Quantity.parse(mean.group(1))
            : perRank.stream().mapToDouble(Profile.Rank::wallSeconds).average().orElse(NaN);
    int listed =
        Math.max(assigned, perRank.isEmpty() ? 0 : perRank.get(perRank.size() - 1).rank() + 1);
    double implied = totalled ? Quantity.parse(total.group(1)) / wall : NaN;
    boolean elided = Paste.hasElision(text);
    int count = totalled || (assigned > 0 && !elided) ? listed : 0;
    if (implied > listed + 0.5
        && implied > ROUNDING * listed
        && (concise || assigned == 0 || elided)) {
      count = roundest(implied);
      caveats.add(
          "The number of ranks is the total time divided by a rank's, which are given to three digits.");
    }
    Integer ranks = count > 0 ? count : null;
    if (!concise && perRank.size() < 2 && count > 1) {
      caveats.add(
          "Its table of times by task is missing, or has lost the breaks between its lines.");
    }
    if (BANNER.matcher(text).find() && !text.contains("End of Report")) {
      caveats.add("The report stops before its end.");
    }
    double percent = totalled ? Quantity.parse(total.group(3)) : NaN;
    double mpi =
        concise
            ? Quantity.parse(mean.group(2))
            : perRank.size() < count ? wall * percent / 100 : NaN;
    Set<Profile.Extent> extent = elided ? Set.of(Profile.Extent.ROWS_LEFT_OUT) : Set.of();
    var profile =
        new Profile(
            ranks,
            wall,
            mpi,
            percent,
            NaN,
            NaN,
            leastWaiting(),
            perRank,
            extent,
            calls(ranks),
            List.of());
    return new Reading(Format.MPIP, profile, caveats.toList(), Set.of());
  }

  /** Of the counts that a rounded one may stand for, the one that most cores divide. */
  private static int roundest(double count) {
    int step = Integer.highestOneBit((int) Math.max(1, count));
    while (step > 1 && Math.abs(Math.rint(count / step) * step / count - 1) > (ROUNDING - 1) / 2) {
      step /= 2;
    }
    return (int) (Math.rint(count / step) * step);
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
      for (int i = 0; i < table.size(); i++) {
        Integer rank = table.rank(i, table.key());
        double seconds = table.number(i, table.column("mpitime"));
        double wall = table.number(i, table.column("apptime"));
        double percent = table.number(i, table.column("mpi%"));
        if (rank != null && seconds >= 0) {
          byRank.put(rank, new Profile.Rank(rank, hosts.get(rank), seconds, wall, percent, false));
        }
      }
    }
    return List.copyOf(byRank.values());
  }

  private Profile.@Nullable Rank leastWaiting() {
    Matcher least = LEAST.matcher(timeSection());
    if (!least.find()) {
      return null;
    }
    int rank = Integer.parseInt(least.group(3));
    return new Profile.Rank(rank, hosts.get(rank), Quantity.parse(least.group(2)), NaN, NaN, false);
  }

  private List<Profile.Call> calls(@Nullable Integer ranks) {
    Set<Profile.Call> calls = new LinkedHashSet<>();
    for (TextTable table : TextTable.find(text, SITES, caveats)) {
      for (int i = 0; i < table.size(); i++) {
        double each = table.number(i, table.column("time")) / 1000 / (ranks == null ? NaN : ranks);
        Integer site = table.rank(i, table.column("site"));
        double percent = table.number(i, table.column("mpi%"));
        calls.add(new Profile.Call("MPI_" + table.text(i, table.key()), site, each, percent));
      }
    }
    return List.copyOf(calls);
  }
}

package org.laggard.explain.read;

import static java.lang.Double.NaN;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.Reading;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Sections;
import org.laggard.schemas.Units;

/**
 * Intel Application Performance Snapshot: its summary, in text or CSV, and whatever tables follow.
 */
record ApsReader(String text, Caveats caveats) {
  private static final Pattern BANNER = Pattern.compile("Summary information");
  private static final Pattern SIGNS =
      Pattern.compile(
          "Summary information|% of Elapsed|Volume ?\\((?:MB|%)\\)|MPI[ ;,\\t]Time ?\\(sec|CollOp Time"
              + "|Transfers\\W+Time|Function summary for all|MPI Time, s\\b",
          CASE_INSENSITIVE);
  private static final String GAP = "[ \\t;:=,\"|]+";
  private static final String FIGURE = GAP + "(" + Quantity.NUMBER + ")";

  /** "MPI Time: 65.98 s 38.53%" in text; "MPI Time, s;6.89" in CSV. */
  private static final String SECONDS =
      "(?:, s\"?[;,\\t][ \"]*|:[\\s;,|]+)(" + Quantity.NUMBER + ")(?![\\d.,]* ?%)";

  private static final String PERCENT =
      "(?:,\\s+%\\s+of\\s+Elapsed\\s+Time\"?[;,\\t][ \"]*| *:[\\s;,|]+(?:[\\d.,]+\\s*s(?:ec)?[\\s;,|]+)?(?=[\\d.,]+ ?%))("
          + Quantity.NUMBER
          + ")";

  private static final Pattern RANKS =
      Pattern.compile("(?i)Number of ranks" + GAP + "(\\d{1,9})\\b");
  private static final Pattern ELAPSED = Pattern.compile("(?i)(?<!of )Elapsed Time *" + SECONDS);
  private static final Pattern MPI_SECONDS = Pattern.compile("(?i)MPI Time *" + SECONDS);
  private static final Pattern IMBALANCE = Pattern.compile("(?i)MPI Imbalance *" + SECONDS);
  private static final Pattern MPI_PERCENT = Pattern.compile("(?i)MPI Time" + PERCENT);
  private static final Pattern IMBALANCE_PERCENT = Pattern.compile("(?i)MPI Imbalance" + PERCENT);
  private static final Pattern HOTSPOT =
      Pattern.compile(
          "(MPI_[A-Z]\\w+|\\b[A-Z][a-z_]+)(?:, s\"?[;,\\t][ \"]*|:?[\\s;,|]+(?=[\\d.,]+ ?s(?:ec)?[\\s;,|]+\\(?[\\d.,]+ ?%))("
              + Quantity.NUMBER
              + ")");
  private static final Pattern HOTSPOTS = Pattern.compile("Top \\d+ MPI functions");
  private static final Pattern LEAST =
      Pattern.compile(
          "MPI Time, s\\s+Total[^\\n]{0,80}?\\s+MIN" + FIGURE + GAP + "Rank (\\d{1,9})");

  static List<Reading> read(String text) {
    if (!SIGNS.matcher(text).find()) {
      return List.of();
    }
    return Sections.startingAt(BANNER, text).stream()
        .map(report -> new ApsReader(report, new Caveats()).read())
        .toList();
  }

  private Reading read() {
    ApsTables tables = new ApsTables(text, caveats);
    Integer ranks = Sections.firstCount(RANKS, text);
    ranks = ranks != null && ranks > 0 ? ranks : null;
    double mpiSeconds = figure(MPI_SECONDS);
    List<Profile.Call> calls = hotspots(mpiSeconds);
    if (text.contains("No information about Volume")) {
      caveats.add("APS collected no message sizes; set `APS_STAT_LEVEL=2` or higher for them.");
    }
    Profile profile =
        new Profile(
            ranks,
            wallSeconds(mpiSeconds, figure(MPI_PERCENT)),
            mpiSeconds,
            figure(MPI_PERCENT),
            figure(IMBALANCE),
            figure(IMBALANCE_PERCENT),
            leastWaiting(),
            tables.perRank(),
            tables.extent,
            calls.isEmpty() ? tables.calls(ranks) : calls,
            tables.sizes());
    if (Double.isNaN(mpiSeconds) && profile.perRank().isEmpty() && profile.sizes().isEmpty()) {
      caveats.add(
          "APS gives MPI time by rank with `aps-report -t`, and by message size with `-m`.");
    }
    return new Reading(Format.APS, profile, caveats.toList(), Set.of());
  }

  private double figure(Pattern pattern) {
    return Quantity.parse(Sections.first(pattern, text));
  }

  /** Some versions add up the ranks' elapsed times, which the MPI time and its share give away. */
  private double wallSeconds(double mpiSeconds, double mpiPercent) {
    double printed = figure(ELAPSED);
    double implied = 100 * mpiSeconds / mpiPercent;
    if (!(mpiPercent >= 1 && mpiSeconds >= 0.1 && printed >= 1.5 * implied)) {
      return printed;
    }
    caveats.add(
        "The summary's elapsed time of %s s looks like a sum over ranks: by its own MPI time and share, each rank ran for about %s."
            .formatted(printed, Units.seconds(implied)));
    return implied;
  }

  private List<Profile.Call> hotspots(double mpiSeconds) {
    Matcher heading = HOTSPOTS.matcher(text);
    Map<String, Profile.Call> calls = new LinkedHashMap<>();
    Matcher hotspot =
        HOTSPOT.matcher(text).region(heading.find() ? heading.end() : text.length(), text.length());
    // Metrics of the same shape follow. Only old versions leave out the prefix, and then the colon.
    while (calls.size() < 5 && hotspot.find() && hotspot.group().matches("(?s)MPI_.*|\\w+\\s.*")) {
      String name = hotspot.group(1).replaceFirst("^(?!MPI_)", "MPI_");
      double seconds = Quantity.parse(hotspot.group(2));
      calls.putIfAbsent(name, new Profile.Call(name, null, seconds, 100 * seconds / mpiSeconds));
    }
    return List.copyOf(calls.values());
  }

  private Profile.@Nullable Rank leastWaiting() {
    Matcher least = LEAST.matcher(text);
    return least.find()
        ? new Profile.Rank(
            Integer.parseInt(least.group(2)), null, Quantity.parse(least.group(1)), NaN, NaN, false)
        : null;
  }
}

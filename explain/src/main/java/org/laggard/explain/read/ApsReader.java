package org.laggard.explain.read;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
final class ApsReader {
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

  private final String text;
  private final Caveats caveats = new Caveats();

  private ApsReader(String text) {
    this.text = text;
  }

  static List<Reading> read(String text) {
    if (!SIGNS.matcher(text).find()) {
      return List.of();
    }
    return Sections.startingAt(BANNER, text).stream()
        .map(report -> new ApsReader(report).read())
        .toList();
  }

  private Reading read() {
    ApsTables tables = new ApsTables(text, caveats);
    Integer ranks = Sections.firstCount(RANKS, text);
    ranks = ranks != null && ranks > 0 ? ranks : null;
    Double mpiSeconds = figure(MPI_SECONDS);
    Double mpiPercent = figure(MPI_PERCENT);
    List<Profile.Call> calls = hotspots(mpiSeconds);
    if (text.contains("No information about Volume")) {
      caveats.add("APS collected no message sizes; set `APS_STAT_LEVEL=2` or higher for them.");
    }
    Profile profile =
        new Profile(
            ranks,
            wallSeconds(mpiSeconds, mpiPercent),
            mpiSeconds,
            mpiPercent,
            imbalance(),
            leastWaiting(),
            tables.perRank(),
            calls.isEmpty() ? tables.calls(ranks) : calls,
            tables.sizes());
    if (profile.mpiSeconds() == null && profile.perRank().isEmpty() && profile.sizes().isEmpty()) {
      caveats.add(
          "APS gives MPI time by rank with `aps-report -t`, and by message size with `-m`.");
    }
    return new Reading(Format.APS, profile, caveats.toList());
  }

  private Profile.@Nullable Imbalance imbalance() {
    Double seconds = figure(IMBALANCE);
    Double percent = figure(IMBALANCE_PERCENT);
    return seconds == null || percent == null ? null : new Profile.Imbalance(seconds, percent);
  }

  private @Nullable Double figure(Pattern pattern) {
    return Quantity.parse(Sections.first(pattern, text));
  }

  /** Some versions add up the ranks' elapsed times, which the MPI time and its share give away. */
  private @Nullable Double wallSeconds(@Nullable Double mpiSeconds, @Nullable Double mpiPercent) {
    Double printed = figure(ELAPSED);
    if (printed == null || mpiSeconds == null || mpiPercent == null || mpiPercent < 1) {
      return printed;
    }
    double implied = 100 * mpiSeconds / mpiPercent;
    if (mpiSeconds < 0.1 || printed < 1.5 * implied) {
      return printed;
    }
    caveats.add(
        ("The summary's elapsed time of %s s looks like a sum over ranks: by its own MPI time and"
                + " share, each rank ran for about %s.")
            .formatted(printed, Units.seconds(implied)));
    return implied;
  }

  private List<Profile.Call> hotspots(@Nullable Double mpiSeconds) {
    Matcher heading = HOTSPOTS.matcher(text);
    if (!heading.find()) {
      return List.of();
    }
    Map<String, Profile.Call> calls = new LinkedHashMap<>();
    Matcher hotspot = HOTSPOT.matcher(text).region(heading.end(), text.length());
    // Metrics of the same shape follow. Only old versions leave out the prefix, and then the colon.
    while (calls.size() < 5 && hotspot.find()) {
      boolean prefixed = hotspot.group(1).startsWith("MPI_");
      if (!prefixed && !hotspot.group().matches("(?s)\\w+\\s.*")) {
        break;
      }
      String name = (prefixed ? "" : "MPI_") + hotspot.group(1);
      Double seconds = Quantity.parse(hotspot.group(2));
      Double percent =
          seconds == null || mpiSeconds == null || mpiSeconds == 0
              ? null
              : 100 * seconds / mpiSeconds;
      calls.putIfAbsent(name, new Profile.Call(name, null, seconds, percent));
    }
    return List.copyOf(calls.values());
  }

  private Profile.@Nullable Rank leastWaiting() {
    Matcher least = LEAST.matcher(text);
    Double seconds = least.find() ? Quantity.parse(least.group(1)) : null;
    return seconds == null
        ? null
        : new Profile.Rank(Integer.parseInt(least.group(2)), null, seconds, null, null, false);
  }
}

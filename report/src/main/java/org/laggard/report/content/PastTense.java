package org.laggard.report.content;

import static java.util.Map.entry;

import java.util.Map;
import java.util.regex.Pattern;

/** Findings are worded, and stored, as they stand while they are open. */
final class PastTense {
  /** Every form of a verb that the detectors' summaries use. */
  private static final Map<String, String> VERBS =
      Map.ofEntries(
          entry("is", "was"),
          entry("are", "were"),
          entry("has", "had"),
          entry("have", "had"),
          entry("now takes", "took"),
          entry("now take", "took"),
          entry("takes", "took"),
          entry("take", "took"),
          entry("computes", "computed"),
          entry("spends", "spent"),
          entry("spend", "spent"),
          entry("waits", "waited"),
          entry("wait", "waited"),
          entry("works", "worked"),
          entry("costs", "cost"),
          entry("holds", "held"),
          entry("runs", "ran"),
          entry("run", "ran"),
          entry("go", "went"),
          entry("find", "found"),
          entry("show", "showed"),
          entry("explains", "explained"),
          entry("writes", "wrote"),
          entry("reads", "read"),
          // These are other words too, so they come with a neighbour.
          entry("compute for", "computed for"),
          entry("work alone", "worked alone"),
          entry("make up", "made up"),
          entry("write files", "wrote files"));

  /** Not where a function or an earlier run is meant. */
  private static final Pattern VERB =
      Pattern.compile(
          "(?<= )(?<! (in|earlier|with|job) )(" + String.join("|", VERBS.keySet()) + ")(?= [^(])");

  private PastTense() {}

  static String of(String summary) {
    return VERB.matcher(summary).replaceAll(verb -> VERBS.get(verb.group()));
  }
}

package org.laggard.analysis.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands Slurm's notation for hosts, such as {@code n[01-03,7],rack[1-2]-gpu[1-4]}. */
final class HostList {
  private static final int MOST_HOSTS = 100_000;
  private static final Pattern NAME = Pattern.compile("(?:[^,\\[\\]]++|\\[[0-9,-]++])++");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  private HostList() {}

  /** A list of more hosts than any cluster has is not believed, and gives none. */
  static List<String> expand(String notation) {
    List<String> hosts = new ArrayList<>();
    Matcher name = NAME.matcher(notation);
    while (name.find()) {
      if (!expandInto(hosts, "", name.group())) {
        return List.of();
      }
    }
    return hosts;
  }

  private static boolean expandInto(List<String> hosts, String done, String rest) {
    int open = rest.indexOf('[');
    if (open < 0) {
      hosts.add(done + rest);
      return hosts.size() <= MOST_HOSTS;
    }
    int close = rest.indexOf(']');
    int before = hosts.size();
    Matcher range = RANGE.matcher(rest.substring(open + 1, close));
    while (range.find()) {
      String first = range.group(1);
      int last = Integer.parseInt(range.group(2) == null ? first : range.group(2));
      for (int number = Integer.parseInt(first); number <= last; number++) {
        String digits = Integer.toString(number);
        String padded = "0".repeat(Math.max(0, first.length() - digits.length())) + digits;
        if (!expandInto(
            hosts, done + rest.substring(0, open) + padded, rest.substring(close + 1))) {
          return false;
        }
      }
    }
    return hosts.size() > before;
  }
}

package org.laggard.server.slurm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.laggard.schemas.Fabric;

/** Reads the tree of switches that Slurm has been given. */
public final class SwitchListing {
  private static final Pattern SWITCH =
      Pattern.compile("(?m)^SwitchName=(\\S+) +Level=(\\d+) .*?\\bNodes=(\\S+)");
  private static final Pattern ENTRY = Pattern.compile("(?:[^,\\[]++|\\[[^]]*+])++");
  private static final Pattern BRACKET = Pattern.compile("([^\\[]*)\\[([\\d,-]+)](.*)");

  private SwitchListing() {}

  /**
   * Empty at a site with no topology, with blocks, or with one switch, where naming it tells
   * nothing.
   */
  public static Fabric read(SlurmTools tools) throws IOException {
    List<MatchResult> switches =
        SWITCH.matcher(tools.run("scontrol", "show", "topology")).results().toList();
    var fabric = new Fabric(new TreeMap<>(), new TreeMap<>());
    Map<String, String> leaves = fabric.getLeafOfHost();
    switches.stream()
        .filter(one -> one.group(2).equals("0"))
        .forEach(
            leaf -> hosts(leaf.group(3)).forEach(host -> leaves.putIfAbsent(host, leaf.group(1))));
    int leafCount = Set.copyOf(leaves.values()).size();
    for (MatchResult upper : switches.stream().filter(one -> !one.group(2).equals("0")).toList()) {
      Set<String> below =
          hosts(upper.group(3))
              .map(leaves::get)
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
      if (below.size() < leafCount) {
        below.forEach(
            leaf ->
                fabric
                    .getSwitchesAbove()
                    .computeIfAbsent(leaf, unused -> new ArrayList<>())
                    .add(upper.group(1)));
      }
    }
    return leafCount > 1 ? fabric : new Fabric(Map.of(), Map.of());
  }

  /** "r[1-2]n[01-03,07],gpu1". */
  private static Stream<String> hosts(String list) {
    return ENTRY.matcher(list).results().flatMap(entry -> expand(entry.group()));
  }

  private static Stream<String> expand(String entry) {
    Matcher bracket = BRACKET.matcher(entry);
    if (!bracket.matches()) {
      return Stream.of(entry);
    }
    return Stream.of(bracket.group(2).split(",", -1))
        .flatMap(SwitchListing::numbers)
        .flatMap(number -> expand(bracket.group(1) + number + bracket.group(3)));
  }

  private static Stream<String> numbers(String range) {
    String[] ends = range.split("-", 2);
    return LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
        .mapToObj(
            number ->
                "0".repeat(Math.max(0, ends[0].length() - Long.toString(number).length()))
                    + number);
  }
}

package org.laggard.analysis.fleet;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.Testimony;

/**
 * The switch that most slow jobs have in common, or the two that they cannot tell apart.
 *
 * @param names empty if there is none
 */
record SharedSwitch(List<String> names, List<Testimony> sharing) {
  static SharedSwitch among(List<Testimony> slow) {
    Map<String, Long> counts =
        slow.stream()
            .flatMap(one -> one.getSwitches().stream())
            .collect(groupingBy(name -> name, TreeMap::new, counting()));
    long most = counts.values().stream().max(Long::compare).orElse(0L);
    List<String> names =
        counts.keySet().stream().filter(name -> counts.getOrDefault(name, 0L) == most).toList();
    List<Testimony> sharing =
        slow.stream().filter(one -> one.getSwitches().containsAll(names)).toList();
    return names.isEmpty() || names.size() > 2 || 2 * sharing.size() <= slow.size()
        ? new SharedSwitch(List.of(), List.of())
        : new SharedSwitch(names, sharing);
  }

  /** Those whose own evidence points there, which is no matter of chance. */
  List<Testimony> located() {
    return sharing.stream().filter(Testimony::getLocated).toList();
  }

  String inWords() {
    return names.size() == 1
        ? "switch " + names.get(0) + " or its uplink"
        : "the uplink between switches " + Units.list(names);
  }
}

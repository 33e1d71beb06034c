package org.laggard.analysis.code;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.StackGroup;
import org.laggard.schemas.StackGroups;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** A suspicion's words once it is known where in the code it is. */
public record Location(String summary, List<CodeShare> code, String advice) {
  private static final Pattern PID = Pattern.compile("\\bPID\\b");
  private static final int MOST_FRAMES = 5;
  private static final int MOST_RANGES = 3;

  /** A fault that has ended leaves the latest samples before its finding closes. */
  private static final double FADING = 0.8;

  /** {@code earlier} is what its finding has named so far. */
  public static Location of(Suspicion suspicion, List<NodeDigest> nodes, List<CodeShare> earlier) {
    return switch (suspicion.kind()) {
      case STALL -> ofStall(suspicion, RunCode.groups(nodes));
      case STRAGGLER -> {
        List<CodeShare> now = Difference.of(suspicion, nodes, true);
        yield ofWork(
            suspicion,
            excess(now) < FADING * excess(earlier) ? earlier : withThePastOf(earlier, now));
      }
      case IMBALANCE, SERIAL_SECTION -> ofWork(suspicion, Difference.of(suspicion, nodes, false));
      default -> new Location(suspicion.summary(), List.of(), suspicion.advice());
    };
  }

  private static double excess(List<CodeShare> code) {
    return code.stream()
        .findFirst()
        .map(first -> first.getShare() - Objects.requireNonNullElse(first.getPeerShare(), 0.0))
        .orElse(0.0);
  }

  /** A node's idea of the past moves on, into the fault. */
  private static List<CodeShare> withThePastOf(List<CodeShare> earlier, List<CodeShare> now) {
    for (CodeShare function : now) {
      earlier.stream()
          .filter(
              known ->
                  CodePlaces.function(CodePlaces.of(known))
                      .equals(CodePlaces.function(CodePlaces.of(function))))
          .findFirst()
          .ifPresent(known -> function.setEarlierShare(known.getEarlierShare()));
    }
    return now;
  }

  private static Location ofWork(Suspicion suspicion, List<CodeShare> code) {
    if (code.isEmpty()) {
      return new Location(suspicion.summary(), code, suspicion.advice());
    }
    CodeShare first = code.get(0);
    String sentence =
        " %s %s of %s time in %s, where the others spend %s."
            .formatted(
                suspicion.ranks().size() == 1 ? "It spends" : "They spend",
                Units.percent(first.getShare()),
                suspicion.ranks().size() == 1 ? "its" : "their",
                CodePlaces.withActivity(first),
                spentByPeers(first));
    return new Location(suspicion.summary() + sentence, code, suspicion.advice());
  }

  private static String spentByPeers(CodeShare function) {
    Double atMost = function.getPeerShareAtMost();
    if (atMost != null) {
      return "at most " + Units.percent(atMost);
    }
    double share = Objects.requireNonNullElse(function.getPeerShare(), 0.0);
    return share < Difference.NEXT_TO_NONE ? "none" : Units.percent(share);
  }

  private static Location ofStall(Suspicion suspicion, List<StackGroup> ofNodes) {
    Set<Integer> blamed = Set.copyOf(suspicion.ranks());
    Set<String> hosts = Set.copyOf(suspicion.hosts());
    Map<Boolean, List<StackGroup>> byGuilt =
        ofNodes.stream()
            .collect(
                Collectors.partitioningBy(
                    group ->
                        hosts.contains(group.getHost())
                            && blamed.stream()
                                .anyMatch(rank -> RankRanges.holds(group.getRankRanges(), rank))));
    List<StackGroup> culprits = placed(byGuilt.getOrDefault(true, List.of()));
    List<StackGroup> others = placed(byGuilt.getOrDefault(false, List.of()));
    var told = new ArrayList<>(culprits.stream().limit(2).toList());
    if (!others.isEmpty()) {
      if (blamed.isEmpty() && others.size() > 1) {
        told.add(others.get(0));
      }
      told.add(others.get(others.size() - 1));
    }
    String where = told.stream().map(Location::standing).collect(Collectors.joining("; "));
    return new Location(
        suspicion.summary() + (where.isEmpty() ? "" : " R" + where.substring(1) + "."),
        blamed.isEmpty() ? frames(others, List.of()) : frames(culprits, others),
        withProcess(
            suspicion.advice(),
            ofNodes.stream()
                .filter(
                    group -> blamed.isEmpty() || blamed.contains(StackGroups.firstRank(group)))));
  }

  private static List<StackGroup> placed(List<StackGroup> groups) {
    return StackGroups.reduce(groups).stream()
        .filter(group -> !group.getFrames().isEmpty())
        .toList();
  }

  private static String standing(StackGroup group) {
    return "%s %s %s in %s"
        .formatted(
            RankRanges.text(group.getRankRanges(), group.getCount(), MOST_RANGES),
            group.getCount() == 1 ? "is" : "are",
            group.getActivity() == Activity.MPI ? "waiting" : CodePlaces.words(group.getActivity()),
            CodePlaces.text(group.getFrames().get(0)));
  }

  /**
   * Each group's innermost, then their callers. A share is here the part of the ranks that stand
   * there.
   */
  private static List<CodeShare> frames(List<StackGroup> culprits, List<StackGroup> others) {
    Map<CodePlace, CodeShare> code = new LinkedHashMap<>();
    for (int depth = 0; depth < MOST_FRAMES; depth++) {
      for (StackGroup group : culprits) {
        if (depth < group.getFrames().size()) {
          code.computeIfAbsent(
              group.getFrames().get(depth),
              place ->
                  CodePlaces.share(
                      place,
                      group.getActivity(),
                      partAt(culprits, place),
                      others.isEmpty() ? null : partAt(others, place),
                      null));
        }
      }
    }
    return code.values().stream().limit(MOST_FRAMES).toList();
  }

  private static double partAt(List<StackGroup> groups, CodePlace place) {
    return groups.stream()
            .filter(group -> group.getFrames().contains(place))
            .mapToDouble(StackGroup::getCount)
            .sum()
        / groups.stream().mapToDouble(StackGroup::getCount).sum();
  }

  private static String withProcess(String advice, Stream<StackGroup> candidates) {
    Matcher blank = PID.matcher(advice);
    return candidates
        .filter(group -> group.getPid() != null)
        .min(Comparator.comparingInt(StackGroups::firstRank))
        .filter(group -> blank.find())
        .map(
            group ->
                "%s Process %s is rank %d, on %s."
                    .formatted(
                        blank.replaceAll(String.valueOf(group.getPid())),
                        group.getPid(),
                        StackGroups.firstRank(group),
                        group.getHost()))
        .orElse(advice);
  }
}

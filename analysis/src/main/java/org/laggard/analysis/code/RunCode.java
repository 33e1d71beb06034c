package org.laggard.analysis.code;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.laggard.schemas.CallSite;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Neighbour;
import org.laggard.schemas.NodeCode;
import org.laggard.schemas.StackGroup;
import org.laggard.schemas.StackGroups;
import org.laggard.schemas.state.NodeDigest;

/** What the nodes of a run have seen of its code, taken together. */
public final class RunCode {
  private static final int MOST_LISTED = 20;

  /** From here a share is right to about ten points, at the agent's usual rate. */
  private static final double FEWEST_SAMPLED_SECONDS = 4;

  private RunCode() {}

  public static void addTo(JobReport report, List<NodeDigest> nodes) {
    List<NodeCode> all = nodes.stream().map(NodeDigest::getCode).filter(Objects::nonNull).toList();
    double seconds = all.stream().mapToDouble(NodeCode::getSampledSeconds).sum();
    report.setCallSites(sites(all));
    report.setFunctions(functions(all, seconds));
    report.setOutputShare(
        seconds < FEWEST_SAMPLED_SECONDS
            ? null
            : all.stream()
                    .mapToDouble(code -> code.getSampledSeconds() * code.getOutputShare())
                    .sum()
                / seconds);
    report.setStacks(StackGroups.reduce(groups(nodes)));
    report.setCodeLacks(
        all.stream().flatMap(code -> code.getLacks().stream()).distinct().sorted().toList());
    report.setNeighbours(neighbours(report.getFindings(), nodes));
  }

  /** Computing that only serves output. */
  public static double formattingCoreSeconds(NodeDigest node) {
    NodeCode code = node.getCode();
    return code == null || code.getSampledSeconds() == 0
        ? 0
        : code.getFormattingShare() * node.getTotal().getElapsedCoreSeconds();
  }

  /** Those of each node, with its name. */
  static List<StackGroup> groups(List<NodeDigest> nodes) {
    var groups = new ArrayList<StackGroup>();
    for (NodeDigest node : nodes) {
      NodeCode code = node.getCode();
      for (StackGroup group : code == null ? List.<StackGroup>of() : code.getStacks()) {
        groups.add(
            new StackGroup(
                group.getCount(),
                group.getRankRanges(),
                node.getHost(),
                group.getPid(),
                group.getActivity(),
                group.getCall(),
                group.getFrames(),
                group.getAgeSeconds()));
      }
    }
    return groups;
  }

  private static List<CallSite> sites(List<NodeCode> all) {
    Map<List<Object>, CallSite> sums = new LinkedHashMap<>();
    for (NodeCode code : all) {
      for (CallSite site : code.getSites()) {
        CallSite sum =
            sums.computeIfAbsent(
                List.of(site.getCall(), site.getPlace()),
                key -> new CallSite(site.getCall(), site.getPlace(), 0.0));
        sum.setSecondsSummed(sum.getSecondsSummed() + site.getSecondsSummed());
      }
    }
    return sums.values().stream()
        .sorted(Comparator.comparingDouble(site -> -site.getSecondsSummed()))
        .limit(MOST_LISTED)
        .toList();
  }

  private static List<CodeShare> functions(List<NodeCode> all, double seconds) {
    Map<CodePlace, CodeShare> sums = new LinkedHashMap<>();
    for (NodeCode code : all) {
      for (CodeShare function :
          code.getSampledSeconds() > 0 ? code.getFunctions() : List.<CodeShare>of()) {
        CodePlace place = CodePlaces.of(function);
        CodeShare sum =
            sums.computeIfAbsent(
                CodePlaces.function(place),
                key -> CodePlaces.share(place, function.getActivity(), 0, null, null));
        sum.setShare(sum.getShare() + function.getShare() * code.getSampledSeconds() / seconds);
      }
    }
    return sums.values().stream()
        .sorted(Comparator.comparingDouble(function -> -function.getShare()))
        .limit(MOST_LISTED)
        .toList();
  }

  private static List<Neighbour> neighbours(List<Finding> findings, List<NodeDigest> nodes) {
    Set<String> crowded =
        findings.stream()
            .filter(finding -> finding.getKind() == FindingKind.CPU_CONTENTION)
            .flatMap(finding -> finding.getHosts().stream())
            .collect(Collectors.toSet());
    return nodes.stream()
        .filter(node -> crowded.contains(node.getHost()))
        .flatMap(
            node ->
                node.getNeighbours().stream()
                    .map(one -> Neighbour.newBuilder(one).setHost(node.getHost()).build()))
        .limit(MOST_LISTED)
        .toList();
  }
}

package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.LaunchLog;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.Scene;
import org.laggard.explain.read.text.Paste;
import org.laggard.explain.read.text.Sections;

/** The debug trace of Hydra, the launcher of Intel MPI and MPICH, with what {@code time} adds. */
final class HydraReader {
  private static final Pattern SIGNS =
      Pattern.compile("\\[(?:mpiexec|bstrap:[\\d:]+|proxy:[\\d:]+)@|MPI startup\\(\\)");

  private static final String LAST_ARGUMENT = "--abort-signal 9";

  /** Where a line began, before lines ran together. */
  private static final Pattern LOST_BREAK =
      Pattern.compile("\\[(?:mpiexec@|bstrap:|proxy:|\\d+] (?:MPI startup|ERROR))|real\\s+\\d");

  private static final Pattern COMMAND =
      Pattern.compile("(?<![/\\w])(?=(?:mpirun|mpiexec|srun)\\S* +-)|(?<=/)(?=mpi(?:run|exec) +-)");
  private static final Pattern LAUNCH =
      Pattern.compile(
          "\\[(?:mpiexec|(?:bstrap|proxy):(?:\\d+:)?(\\d+))@([^\\]\\s]+)]\\s+Launch\\s+arguments:([^\\[]{0,20000}+)");
  private static final Pattern PROXY = Pattern.compile("(?<!\\S)\\S*?(?:bstrap|pmi)_proxy\\b");
  private static final Pattern NODE_LIST = Pattern.compile("(?:--nodelist|-w)[\\s=]+([\\w.,-]+)");
  private static final Pattern HOST = Pattern.compile("\\w[\\w.:-]*");
  private static final Pattern PROXY_ID = Pattern.compile("--proxy-id\\s+(\\d{1,9})");
  private static final Pattern SUBTREE = Pattern.compile("--subtree-size\\s+(\\d{1,9})");
  private static final Pattern WIDTH = Pattern.compile("--tree-width\\s+(\\d{1,9})");
  private static final Pattern PROCESS_COUNT =
      Pattern.compile("--global-process-count\\s+(\\d{1,9})");
  private static final Pattern PINNED =
      Pattern.compile("MPI startup\\(\\):\\s+(\\d{1,9})\\s+\\d+\\s+([A-Za-z\\d][\\w.-]*)");
  private static final Pattern UNREACHABLE =
      Pattern.compile(
          "(?:unable to run bstrap_proxy on|ssh: Could not resolve hostname|ssh: connect to host) (\\w[\\w.-]*)");
  private static final Pattern RUNS_HOSTNAME =
      Pattern.compile(
          "(?m)(?:mpi(?:run|exec)|srun)\\S* .{0,300}\\bhostname(?:$|[ ;]+[\\d>|}-])|Exec(?: list)?: \\S*hostname\\b");
  private static final Pattern WORD = Pattern.compile("\\S+");

  private static final int LONGEST_NAME = 63;

  private final String text;
  private final boolean runsHostname;
  private final List<LaunchLog.Hop> hops = new ArrayList<>();
  private final Set<String> answers = new LinkedHashSet<>();

  private HydraReader(String text) {
    this.text = text;
    this.runsHostname = text.contains("hostname") && RUNS_HOSTNAME.matcher(text).find();
  }

  static List<Reading> read(String text) {

    boolean traced = SIGNS.matcher(text).find();
    Predicate<String> timed = COMMAND.asPredicate().and(ShellTime.REAL.asPredicate());
    String broken = text.replace(LAST_ARGUMENT, LAST_ARGUMENT + "\n");
    return Sections.endingAt(ShellTime.REAL, LOST_BREAK.matcher(broken).replaceAll("\n$0")).stream()
        .flatMap(part -> Sections.startingAt(COMMAND, part).stream())
        .filter(SIGNS.asPredicate().or(traced ? timed : timed.and(RUNS_HOSTNAME.asPredicate())))
        .map(run -> new HydraReader(run).read())
        .toList();
  }

  /** The text without the launcher's own lines, which are full of ranks and sizes. */
  static String withoutTrace(String text) {
    return Stream.of(text.split("\n", -1))
        .filter(line -> !line.contains("Launch arguments") && !line.contains("--pmi-"))
        .filter(line -> !line.startsWith("[proxy:"))
        .collect(joining("\n"));
  }

  private Reading read() {
    readTree();
    Map<Integer, String> pinned = new TreeMap<>();
    PINNED
        .matcher(text)
        .results()
        .forEach(r -> pinned.put(Integer.valueOf(r.group(1)), r.group(2)));
    Map<String, Integer> ranksByHost = new LinkedHashMap<>();
    pinned.values().forEach(host -> ranksByHost.merge(host, 1, Integer::sum));
    List<LaunchLog.Placed> placed = new ArrayList<>();
    ranksByHost.forEach((host, count) -> placed.add(new LaunchLog.Placed(host, count)));
    var library = new LibraryLines(text);
    Integer asked = Scene.of(requireNonNullElse(Sections.first(Scene.COMMAND, text), "")).ranks();
    Integer ranks =
        Stream.of(
                Sections.firstCount(PROCESS_COUNT, text),
                asked,
                pinned.size(),
                library.initialised())
            .filter(count -> count != null && count > 0)
            .findFirst()
            .orElse(null);
    var missing = UNREACHABLE.matcher(text).results().map(Sections::group).distinct().toList();
    Integer width = Sections.firstCount(WIDTH, text);
    double seconds = ShellTime.realSeconds(text);
    var log = new LaunchLog(hops, width, List.copyOf(answers), seconds, ranks, placed, missing);
    return new Reading(Format.HYDRA, log, library.sentences(ranks), Set.of());
  }

  private void readTree() {
    List<MatchResult> launches = LAUNCH.matcher(text).results().toList();
    Map<String, String> hostByName = new HashMap<>();
    Map<String, String> hostByProxyId = new HashMap<>();
    for (MatchResult launch : launches) {
      List<String> children = children(launch);
      children.forEach(child -> hostByName.put(shortName(child), child));
      String id = Sections.first(PROXY_ID, launch.group(3));
      if (id != null && children.size() == 1) {
        hostByProxyId.put(id, children.get(0));
      }
    }
    int read = 0;
    for (MatchResult launch : launches) {
      readAnswers(text.substring(read, launch.start()), hostByName);
      read = launch.start(3);
      String parent =
          hostByProxyId.getOrDefault(
              launch.group(1),
              hostByName.getOrDefault(shortName(launch.group(2)), launch.group(2)));
      List<String> children = children(launch);
      Integer subtree = children.size() == 1 ? Sections.firstCount(SUBTREE, launch.group(3)) : null;
      for (String child : children) {
        hops.add(new LaunchLog.Hop(parent, child, requireNonNullElse(subtree, 1), answers.size()));
      }
    }
    readAnswers(text.substring(read), hostByName);
  }

  /** A remote shell names its host just before the proxy, and srun in a list. */
  private static List<String> children(MatchResult launch) {
    Matcher proxy = PROXY.matcher(launch.group(3));
    if (!proxy.find()) {
      return List.of();
    }
    String shell = launch.group(3).substring(0, proxy.start()).strip();
    String listed = Sections.first(NODE_LIST, shell);
    if (shell.isEmpty() || listed != null) {
      return listed == null ? List.of(launch.group(2)) : List.of(listed.split(","));
    }
    String last = shell.replaceFirst("^(?s).*[\\s@]", "");
    return HOST.matcher(last).matches() && !shell.contains("srun") ? List.of(last) : List.of();
  }

  /** A line of nothing but host names is the output of {@code hostname}. */
  private void readAnswers(String between, Map<String, String> hostByName) {
    boolean begun = false;
    for (String line : Paste.RANK_TAG.matcher(between).replaceAll("").lines().toList()) {
      List<String> hosts = new ArrayList<>();
      for (Matcher word = WORD.matcher(line); word.find(); ) {
        List<String> named = hostsIn(shortName(word.group()), hostByName);
        if (named.isEmpty()) {
          break;
        }
        hosts.addAll(named);
      }
      // A host that was given by its address, or by another network's name, answers with its own.
      if (hosts.isEmpty()
          && runsHostname
          && (begun || !hops.isEmpty())
          && HOST.matcher(line).matches()) {
        hosts.add(line);
      }
      begun |= hostByName.isEmpty() && RUNS_HOSTNAME.matcher(line).find();
      answers.addAll(hosts);
    }
  }

  /** One name, or several that lost the line breaks between them; else nothing. */
  private static List<String> hostsIn(String word, Map<String, String> hostByName) {
    List<String> hosts = new ArrayList<>();
    for (int start = 0, end; start < word.length(); start = end) {
      end = Math.min(word.length(), start + LONGEST_NAME);
      while (end > start && !hostByName.containsKey(word.substring(start, end))) {
        end--;
      }
      if (end == start) {
        return List.of();
      }
      hosts.add(hostByName.get(word.substring(start, end)));
    }
    return hosts;
  }

  private static String shortName(String host) {
    int dot = host.indexOf('.');
    boolean address =
        Character.isDigit(host.charAt(host.length() - 1)) && Character.isDigit(host.charAt(0));
    return (dot < 0 || address ? host : host.substring(0, dot)).toLowerCase(Locale.ROOT);
  }
}

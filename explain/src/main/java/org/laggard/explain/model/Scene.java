package org.laggard.explain.model;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the text above a table says of its run.
 *
 * @param label such as "after the upgrade"; empty if there is none
 * @param placement how it was spread over nodes, as far as that is said
 * @param command the words of the launcher's command line
 */
public record Scene(
    String label, @Nullable Integer ranks, Set<String> placement, List<String> command) {
  public static final Pattern COMMAND =
      Pattern.compile("\\b((?:mpirun|mpiexec|srun|aprun|jsrun|ibrun)\\S* +-[^\\n]{1,600})");
  private static final Pattern ROW = Pattern.compile("(?m)^[ |]*\\d\\S*[\\s|;,]+\\d.*");
  private static final Pattern LABEL = Pattern.compile("(?m)^ *(\\w[\\w .,+/()=-]{2,60}):?$");
  private static final Pattern RANKS =
      Pattern.compile(
          "(?: -np?| --np| --ntasks|\\bnp)[ =]*(\\d{1,9})\\b|\\b(\\d{1,9}) (?i:(?:MPI )?(?:ranks|proc|tasks))");
  private static final Pattern PLACEMENT =
      Pattern.compile(
          "(?:-N|-nodes|ppn|per-?node|-map-by)[ =]*\\S+|(?i:\\b(?:\\d+|one|two|same|single|intra|inter)[ -]?node)");
  private static final Pattern HOSTS = Pattern.compile("-(?:H|hosts?)[ =](\\S+)");

  public static Scene of(String above) {
    int start = ROW.matcher(above).results().mapToInt(MatchResult::end).max().orElse(0);
    String text = above.substring(start).replace("\\\n", " ");
    String command = last(COMMAND, text, 0);
    String label = last(LABEL, COMMAND.matcher(text).replaceAll("#"), 1);
    Matcher ranks = RANKS.matcher(command + " " + label);
    var placement = new TreeSet<String>();
    PLACEMENT
        .matcher(command + " " + label)
        .results()
        .forEach(part -> placement.add(part.group().toLowerCase(Locale.ROOT)));
    String hosts = last(HOSTS, command, 1).replaceAll(":\\d+", "");
    if (!hosts.isEmpty()) {
      placement.add(Stream.of(hosts.split(",", -1)).distinct().count() + " node");
    }
    Integer count = ranks.find() ? Integer.valueOf(ranks.group().replaceAll("\\D", "")) : null;
    return new Scene(label, count, placement, List.of(command.split("\\s+", -1)));
  }

  private static String last(Pattern pattern, String text, int group) {
    return pattern.matcher(text).results().map(match -> match.group(group)).reduce("", (a, b) -> b);
  }
}

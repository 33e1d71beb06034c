package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Objects;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CallSite;
import org.laggard.schemas.CodeLack;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Neighbour;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.StackGroup;
import org.laggard.schemas.StackGroups;
import org.laggard.schemas.Units;

/** Where in its code a job spends its time, and where its ranks are. */
public final class CodeText {
  private static final int MOST_RANGES = 6;
  private static final double NOTABLE_SHARE = 0.005;

  /** With these, the most groups that a job can have fit a screen. */
  private static final int USUAL_FRAMES = 3;

  /** A sighting as old as an interval is as new as the rest of the report. */
  private static final double OLD_SECONDS = 15;

  private CodeText() {}

  static Section functions(JobReport report, int rowLimit) {
    Table table = new Table().number("Of run").prose("Function");
    report.getFunctions().stream()
        .filter(function -> function.getShare() >= NOTABLE_SHARE)
        .limit(rowLimit)
        .forEach(
            function ->
                table.row(Cell.share(function.getShare()), CodePlaces.withActivity(function)));
    Section section = new Section("Where the time outside MPI goes").show(table);
    report.getCodeLacks().forEach(lack -> section.say(words(lack)));
    return section;
  }

  static Section callSites(JobReport report, int rowLimit) {
    Table table = new Table().text("Call").number("Per rank", "Of run").prose("Called from");
    for (CallSite site : report.getCallSites().stream().limit(rowLimit).toList()) {
      double perRank =
          site.getSecondsSummed() / Math.max(1, Objects.requireNonNullElse(report.getRanks(), 1));
      if (perRank >= NOTABLE_SHARE * report.getWallSeconds()) {
        table.row(
            site.getCall(),
            Units.seconds(perRank),
            Cell.share(perRank, report.getWallSeconds()),
            CodePlaces.text(site.getPlace()));
      }
    }
    return new Section("Where MPI is called").show(table);
  }

  /** Smallest group first. */
  public static Section stacks(JobReport report, boolean whole) {
    Table table = new Table().number("Ranks").prose("Place");
    for (StackGroup group : report.getStacks()) {
      table.row(Units.count(group.getCount()), heading(group));
      int frames =
          whole ? group.getFrames().size() : Math.min(USUAL_FRAMES, group.getFrames().size());
      for (int i = 0; i < frames; i++) {
        table.row("", (i == 0 ? "in " : "from ") + CodePlaces.text(group.getFrames().get(i)));
      }
    }
    return new Section(
            RunStates.isLive(report.getState())
                ? "Where the ranks are"
                : "Where the ranks were last seen")
        .show(table);
  }

  static Section neighbours(JobReport report) {
    Table table =
        new Table().text("Node").number("Cores", "Process").text("Command", "User", "Job");
    for (Neighbour one : report.getNeighbours()) {
      table.row(
          Links.nodeCell(one.getHost()),
          Units.hundredths(one.getCores()),
          one.getPid(),
          one.getCommand(),
          Objects.requireNonNullElse(one.getUser(), "another user"),
          one.getJob());
    }
    return new Section("Who is in the way").show(table.withoutUnknownColumns());
  }

  /** A line of a finding's evidence. */
  static String excess(CodeShare function) {
    Double atMost = function.getPeerShareAtMost();
    Double peers = atMost == null ? function.getPeerShare() : atMost;
    String against = atMost == null ? ", against " : ", against at most ";
    Double earlier = function.getEarlierShare();
    return "%s: %s of the time%s%s"
        .formatted(
            CodePlaces.withActivity(function),
            Units.percent(function.getShare()),
            peers == null ? "" : against + Units.percent(peers) + " for the other ranks",
            earlier == null ? "" : " and " + Units.percent(earlier) + " before");
  }

  public static String words(CodeLack lack) {
    return switch (lack) {
      case NO_HELPER ->
          "Stacks are not read on some nodes, so functions are missing and call sites are offsets, which `addr2line -fe PROGRAM OFFSET` names. Run 'laggard doctor' there.";
      case READER_FAILED ->
          "Reading this job's stacks failed on some nodes, as when a program's file is damaged, too large or out of reach. Some names are missing.";
      case TOO_MANY_JOBS ->
          "A node ran too many jobs to read the stacks of all, so some names are missing.";
      case SAMPLES ->
          "The kernel does not let running ranks be sampled (kernel.perf_event_paranoid, or a container's rules), so their functions are missing.";
      case SLEEPERS ->
          "The kernel does not let sleeping ranks be read (kernel.yama.ptrace_scope), so their functions are missing.";
      case PY_SPY -> "Python's own functions are missing, as py-spy is not installed on the nodes.";
      case UNKNOWN -> "Some names are missing, for a reason that this release cannot name.";
    };
  }

  private static String heading(StackGroup group) {
    String ranks = RankRanges.text(group.getRankRanges(), group.getCount(), MOST_RANGES);
    if (StackGroups.isTheRest(group)) {
      return ranks + ": elsewhere";
    }
    var doing = new ArrayList<String>();
    if (group.getActivity() != Activity.MPI) {
      doing.add(CodePlaces.words(group.getActivity()));
    }
    if (group.getCall() != null) {
      doing.add("in " + group.getCall());
    }
    String process =
        group.getCount() > 1
            ? ""
            : " on "
                + group.getHost()
                + (group.getPid() == null ? "" : ", process " + group.getPid());
    String age =
        group.getAgeSeconds() < OLD_SECONDS
            ? ""
            : ", seen up to " + Units.seconds(group.getAgeSeconds()) + " ago";
    return ranks + process + ": " + String.join(" ", doing) + age;
  }
}

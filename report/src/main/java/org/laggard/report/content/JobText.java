package org.laggard.report.content;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.laggard.report.api.Job;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostPair;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Traffic;
import org.laggard.schemas.Units;

/** Everything that a report says about one run, from its verdict down to its set-up. */
public final class JobText {
  /** Rows that a long table keeps when the reader has not asked for all. */
  public static final int USUAL_ROWS = 12;

  private final Job job;
  private final JobReport report;
  private final List<Job.Rank> ranks;
  private final int rowLimit;

  public JobText(Job job, List<Job.Rank> ranks, int rowLimit) {
    this.job = job;
    this.report = job.report();
    this.ranks = ranks;
    this.rowLimit = rowLimit;
  }

  public Verdict verdict() {
    Verdict verdict = Verdict.of(report);
    if (report.getState() == RunState.FAILED) {
      verdict = verdict.followedBy(whoFailed());
    }
    Optional<String> idle = new BatchText(job).idleCores();
    return idle.isPresent() && verdict.tone() == Tone.GOOD
        ? new Verdict(
            Tone.INFO,
            "No fault found",
            "Nothing is seen to be at fault, but " + idle.get() + ".",
            null,
            "Ask for fewer cores, or start more ranks or threads, unless the job needs their memory.")
        : verdict.followedBy(idle.stream().toList());
  }

  /** The launcher kills the others when one rank fails, so a death tells only if some lived on. */
  private List<String> whoFailed() {
    List<Job.Rank> aborted =
        ranks.stream().filter(rank -> rank.phase() == RankPhase.ABORTED).toList();
    List<Job.Rank> died = ranks.stream().filter(rank -> rank.phase() == RankPhase.DIED).toList();
    List<Job.Rank> named = aborted.isEmpty() ? died : aborted;
    if (named.isEmpty() || died.size() == ranks.size()) {
      return List.of();
    }
    return List.of(
        "%s on %s %s"
            .formatted(
                Units.ranks(named.stream().map(Job.Rank::rank).toList()),
                Units.list(named.stream().map(Job.Rank::host).distinct().toList()),
                aborted.isEmpty() ? "ended without MPI_Finalize" : "called MPI_Abort"));
  }

  /** All but the one that the verdict is about, worst first. */
  public List<Finding> otherFindings() {
    Finding told = verdict().finding();
    return report.getFindings().stream()
        .filter(finding -> !Objects.equals(finding, told))
        .sorted(FindingText.WORST_FIRST)
        .toList();
  }

  /** "4 ranks on 2 nodes, running for 41.2 s". */
  public String outline() {
    Integer count = report.getRanks();
    String size =
        (count == null ? "" : Units.count(count, "rank") + " on ")
            + Units.count(report.getNodes(), "node");
    String tense = RunStates.isLive(report.getState()) ? " for " : " after ";
    return size
        + ", "
        + Wording.words(report.getState())
        + tense
        + Units.seconds(report.getWallSeconds());
  }

  /** What is missing from the figures. It comes before them, so that they are read with care. */
  public Section gaps() {
    Section section = new Section("Not in these figures");
    report.getUnrecorded().forEach(note -> section.say(note.getText()));
    if (!report.getSilentHosts().isEmpty()) {
      section.say(
          "No recent data from %s: the figures of the ranks there are out of date."
              .formatted(Units.list(report.getSilentHosts())));
    }
    if (!report.getComplete() && !RunStates.isLive(report.getState())) {
      section.say("The last records of some ranks have not arrived, so totals may be too low.");
    }
    return section;
  }

  /** In reading order. Some may have nothing to say. */
  public List<Section> figures() {
    MessageText messages = new MessageText(report);
    return List.of(
        CodeText.neighbours(report),
        isStuck() ? CodeText.stacks(report, rowLimit > USUAL_ROWS) : new Section(""),
        EfficiencyText.section(report),
        CodeText.functions(report, rowLimit),
        RankText.section(report, ranks, rowLimit),
        BatchText.memory(report, rowLimit),
        FileText.section(report, ranks),
        messages.bySize(rowLimit),
        messages.byCompletion(),
        traffic(),
        calls(),
        CodeText.callSites(report, rowLimit),
        isStuck() ? new Section("") : CodeText.stacks(report, rowLimit > USUAL_ROWS));
  }

  private boolean isStuck() {
    return report.getFindings().stream()
        .anyMatch(finding -> finding.getKind() == FindingKind.STALL);
  }

  /** The sentences only: a terminal adds the tree as a table, and a page as a timeline. */
  public Section startup() {
    Startup startup = report.getStartup();
    Section section = new Section("Start-up");
    Double launch = startup.getLaunchSeconds();
    Double init = startup.getInitSeconds();
    List<String> sentences = new ArrayList<>();
    if (launch != null) {
      sentences.add("The last process started " + Units.seconds(launch) + " after the launcher.");
    }
    if (init != null) {
      sentences.add(
          "From the last process start to the end of MPI_Init took " + Units.seconds(init) + ".");
    }
    if (!startup.getMissingHosts().isEmpty()) {
      sentences.add("The launch has not reached " + Units.list(startup.getMissingHosts()) + ".");
    }
    return sentences.isEmpty() ? section : section.say(String.join(" ", sentences));
  }

  /** What identifies the run, and the others that go by its name. */
  public List<Section> background() {
    Section others = new Section("Other runs by this name");
    if (!job.otherRuns().isEmpty()) {
      others.say("Name one by its run id to see its report.");
      others.show(JobList.table(job.otherRuns()));
    }
    return List.of(
        new BatchText(job).section(), new Section("About this run").show(about()), others);
  }

  static String programs(JobReport report) {
    return report.getSoftware().getExecutables().stream()
        .map(Executable::getPath)
        .collect(Collectors.joining(", "));
  }

  private Table about() {
    RunIdentity identity = report.getIdentity();
    return Table.facts()
        .fact("Run id", report.getRunId())
        .fact("Scheduler job", identity.getSchedulerJobId())
        .fact("Step", identity.getSchedulerStepId())
        .fact("User", Objects.requireNonNullElse(identity.getUser(), "uid " + identity.getUid()))
        .fact("Account", identity.getAccount())
        .fact("Partition", identity.getPartition())
        .fact("Started", Wording.moment(report.getStartedAt()))
        .fact("Exit status", report.getExitStatus())
        .fact("Program", programs(report))
        .fact("MPI", report.getSoftware().getLibrary())
        .fact("Nodes", Units.list(job.hosts()));
  }

  private Section traffic() {
    Traffic traffic = report.getTraffic();
    Section section = new Section("Which nodes talk to which");
    Long within = traffic.getWithinNodeBytes();
    Long between = traffic.getBetweenNodesBytes();
    if (within == null
        || between == null
        || (within + between == 0 && traffic.getPairs().isEmpty())) {
      return section;
    }
    if (report.getNodes() == 1) {
      return section.say(
          "The job has one node, within which point-to-point messages carried %s."
              .formatted(Units.bytes(within)));
    }
    section.say(
        "Point-to-point messages carried %s within nodes and %s between them."
            .formatted(Units.bytes(within), Units.bytes(between)));
    Table table = new Table().text("From", "To").number("Messages", "Bytes", "Of all sent");
    for (HostPair pair : traffic.getPairs().stream().limit(rowLimit).toList()) {
      table.row(
          Links.nodeCell(pair.getFrom()),
          Links.nodeCell(pair.getTo()),
          Units.count(pair.getMessages()),
          Units.bytes(pair.getBytes()),
          Cell.share((double) pair.getBytes(), (double) within + between));
    }
    section.show(table);
    return traffic.getPairs().size() > rowLimit
        ? section.say("Only the busiest pairs are shown.")
        : section;
  }

  private Section calls() {
    Table table =
        new Table()
            .text("Call")
            .number("Count", "Bytes", "Each", "Per rank", "Of run", "All ranks");
    List<CallRow> calls = report.getCalls();
    for (CallRow call : calls.stream().limit(rowLimit).toList()) {
      table.row(
          call.getCall(),
          Units.count(call.getCount()),
          Units.bytes(call.getBytes()),
          Cell.seconds(call.getSecondsSummed() / call.getCount()),
          Units.seconds(call.getSecondsPerRank()),
          Cell.share(call.getSecondsPerRank(), report.getWallSeconds()),
          Units.seconds(call.getSecondsSummed()));
    }
    Section section = new Section("MPI calls").show(table);
    return calls.size() > rowLimit
        ? section.say(
            "Not shown: " + Units.count(calls.size() - rowLimit, "call") + " with less time.")
        : section;
  }
}

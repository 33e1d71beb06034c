package org.laggard.analysis.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.launch.TimedLaunch;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Switches;
import org.laggard.analysis.model.Thresholds;
import org.laggard.analysis.run.Detectors;
import org.laggard.analysis.run.NodeReducer;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Hop;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.schemas.Startup;
import org.laggard.schemas.TaskStart;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunnerMemory;

/** A launch from the host "root", told in seconds. Every host has a monotonic clock of its own. */
public final class FakeLaunch {
  public static final double NEVER = Double.NaN;
  private static final RunIdentity IDENTITY =
      RunIdentity.newBuilder().setRunId("run").setUid(1).build();

  private final Software software;
  private final int tasks;
  private final Map<String, RunSample> hosts = new TreeMap<>();
  private final Map<String, Baseline> baselines = new HashMap<>();
  private final Map<String, Double> lastSampledSeconds = new HashMap<>();
  private long hops;
  private boolean watched = true;

  public FakeLaunch(Launcher launcher, int tasks) {
    this.software = Software.newBuilder().setLauncher(launcher).build();
    this.tasks = tasks;
    part("root").setLauncher(new LauncherProcess(nanos("root", 0), nanos("root", 0), null, null));
  }

  public FakeLaunch hop(String parent, String child, double started, double arrived) {
    part(parent)
        .getHops()
        .add(new Hop(++hops, child, nanos(parent, started), nanos(parent, arrived), null, false));
    if (!Double.isNaN(arrived)) {
      part(child).setHopId(hops);
      part(child).setArrivedNanos(nanos(child, arrived));
    }
    return this;
  }

  public FakeLaunch failedHop(String child, double ended) {
    part("root")
        .getHops()
        .add(new Hop(++hops, child, nanos("root", 0.1), null, nanos("root", ended), false));
    return this;
  }

  /** The latest hop from the launch host went to a real host. */
  public FakeLaunch unanswered() {
    List<Hop> made = part("root").getHops();
    made.get(made.size() - 1).setUnanswered(true);
    return this;
  }

  /** The host's agent finds one process there that left no mark. */
  public FakeLaunch unseen(String host, double started) {
    part(host).setUnseenTasks(1);
    part(host).setUnseenStartedNanos(nanos(host, started));
    return this;
  }

  /** No agent gets to look at the children of a launcher or daemon. */
  public FakeLaunch unwatched() {
    watched = false;
    return this;
  }

  public FakeLaunch step(String host, String allHosts, double arrived, double released) {
    part(host).setSchedulerHost(host);
    part(host).setSchedulerHosts(allHosts);
    part(host).setArrivedNanos(nanos(host, arrived));
    part(host).setReleasedNanos(nanos(host, released));
    return this;
  }

  public FakeLaunch task(String host, int rank, double started) {
    part(host).setExpectedTasks(tasks);
    part(host).getTasks().add(new TaskStart(rank, nanos(host, started), false));
    return this;
  }

  public FakeLaunch rank(String host, int rank, double started, double entered, double left) {
    sample(host)
        .getRanks()
        .add(
            RankSample.newBuilder()
                .setRank(rank)
                .setPid(1)
                .setPhase(Double.isNaN(left) ? RankPhase.IN_INIT : RankPhase.RUNNING)
                .setStartedNanos(nanos(host, started))
                .setInitEnteredNanos(nanos(host, entered))
                .setInitLeftNanos(nanos(host, left))
                .build());
    return this;
  }

  public FakeLaunch ended(double seconds, int status) {
    part("root").getLauncher().setEndedNanos(nanos("root", seconds));
    part("root").getLauncher().setExitStatus(status);
    return this;
  }

  /** Its later records are still on their way. */
  public FakeLaunch lastSampled(String host, double seconds) {
    lastSampledSeconds.put(host, seconds);
    return this;
  }

  public FakeLaunch withoutAgent(String host) {
    hosts.remove(host);
    return this;
  }

  public FakeLaunch afterThreeRunsLike(Judged earlier) {
    Map<String, List<Double>> measures = new HashMap<>();
    for (Lesson lesson : earlier.lessons()) {
      measures.put(
          lesson.getMeasure(), List.of(lesson.getValue(), lesson.getValue(), lesson.getValue()));
      baselines.put(
          lesson.getBaselineKey(),
          new Baseline(lesson.getBaselineKey(), Instant.EPOCH, List.of(), measures));
    }
    return this;
  }

  public LaunchPart part(String host) {
    return sample(host).getLaunch();
  }

  public List<Sample> samples(double seconds, RunIdentity identity) {
    List<Sample> samples = new ArrayList<>();
    hosts.forEach(
        (host, run) -> {
          double sampled = lastSampledSeconds.getOrDefault(host, seconds);
          LaunchPart part = run.getLaunch();
          boolean childless = watched && part.getTasks().isEmpty() && part.getUnseenTasks() == 0;
          part.setChildlessNanos(nanos(host, childless ? sampled : NEVER));
          run.setIdentity(identity);
          if (!run.getRanks().isEmpty()) {
            var program = new Executable("program-of-" + identity.getUid(), "/", null);
            run.setSoftware(Software.newBuilder(software).setExecutables(List.of(program)).build());
          }
          samples.add(new Sample("c", host, 1L, 1L, nanos(host, sampled), 0L, 0L, 1000, run));
        });
    return samples;
  }

  public record Judged(Startup startup, List<Suspicion> suspicions, List<Lesson> lessons) {}

  public Judged at(double seconds) {
    long nowMillis = 1_700_000_000_000L + Math.round(seconds * 1000);
    NodeReducer reducer = new NodeReducer(Settings.defaults());
    List<NodeDigest> digests = new ArrayList<>();
    for (Sample sample : samples(seconds, IDENTITY)) {
      double ageSeconds = seconds - lastSampledSeconds.getOrDefault(sample.getHost(), seconds);
      long appendMillis = nowMillis - Math.round(ageSeconds * 1000);
      digests.add(reducer.accept(NodeReducer.newMemory(), sample, appendMillis).digest());
    }
    var view =
        new RunView(
            IDENTITY,
            software,
            null,
            RunState.LAUNCHING,
            nowMillis,
            1000,
            digests,
            List.of(),
            Thresholds.defaults(),
            baselines::get,
            Switches.UNKNOWN);
    var runner = new Runner(Detectors.ALL);
    RunnerMemory memory = RunnerMemory.newBuilder().build();
    TimedLaunch start = TimedLaunch.of(view);
    return new Judged(
        start.timeline(),
        runner.assess(memory, view, start).suspicions(),
        runner.lessons(memory, view, start));
  }

  private RunSample sample(String host) {
    return hosts.computeIfAbsent(
        host,
        unused ->
            RunSample.newBuilder()
                .setIdentity(IDENTITY)
                .setSoftware(software)
                .setNode(NodeFacts.newBuilder().setCores(4).build())
                .setRanks(new ArrayList<>())
                .setLaunch(
                    LaunchPart.newBuilder()
                        .setHops(new ArrayList<>())
                        .setTasks(new ArrayList<>())
                        .build())
                .build());
  }

  private static Long nanos(String host, double seconds) {
    long bootSeconds = 1000L * (1 + Math.floorMod(host.hashCode(), 997));
    return Double.isNaN(seconds) ? null : Long.valueOf(Math.round((bootSeconds + seconds) * 1e9));
  }
}

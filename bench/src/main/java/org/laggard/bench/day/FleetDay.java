package org.laggard.bench.day;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.laggard.schemas.Units;
import org.laggard.schemas.codec.RecordJson;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "fleet-day",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Prints what would page in a simulated day of users' jobs. Exits with 1 if that is anything"
            + " but a stuck job or a --slow-host.")
public final class FleetDay implements Callable<Integer> {
  @Option(names = "--nodes")
  private int nodes = 1000;

  @Option(names = "--hours")
  private int hours = 24;

  @Option(names = "--seed")
  private long seed = 1;

  @Option(
      names = "--stretch",
      description = "Seconds played of each stretch in which a job does not change.")
  private int stretchSeconds = 600;

  @Option(names = "--slow-host", description = "A host that computes slowly all day, such as n17.")
  private Set<String> slowHosts = new HashSet<>();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new FleetDay()).execute(arguments));
  }

  @Override
  public Integer call() {
    if (nodes < 1 || hours < 1 || stretchSeconds < 60) {
      System.err.println("It takes at least one node, one hour and a stretch of 60 seconds.");
      return 2;
    }
    var day = new Day(nodes, hours, seed, stretchSeconds, slowHosts);
    day.pages().forEach(FleetDay::print);
    double nodeSeconds =
        day.jobs.stream().mapToDouble(job -> (double) job.seconds() * job.hosts().size()).sum();
    System.out.printf(
        "%n%s kept the nodes %s busy, and %s of that was played.%nTheir findings: %s%n",
        Units.count(day.jobs.size(), "job"),
        Units.percent(nodeSeconds / nodes / hours / 3600),
        Units.percent(day.playedNodeSeconds / nodeSeconds),
        day.kindsByFinding.values().stream()
            .collect(groupingBy(RecordJson::name, TreeMap::new, counting())));
    long stuck = day.pages().stream().filter(Day.Page::isForAStuckJob).count();
    long slow = day.pages().stream().filter(this::isForASlowHost).count();
    long others = day.pages().size() - stuck - slow;
    System.out.printf(
        "Pages: %d for stuck jobs, %d for slow hosts, %d for nothing.%n", stuck, slow, others);
    return others == 0 ? 0 : 1;
  }

  private boolean isForASlowHost(Day.Page page) {
    return page.job().isEmpty() && page.finding().getHosts().stream().anyMatch(slowHosts::contains);
  }

  private static void print(Day.Page page) {
    System.out.printf(
        Locale.ROOT,
        "%02d:%02d %-13s %-8s %6.0f core-hours  %s%n",
        page.second() / 3600,
        page.second() / 60 % 60,
        RecordJson.name(page.finding().getKind()),
        page.job(),
        Objects.requireNonNullElse(page.finding().getCoreHoursLost(), 0.0),
        page.finding().getSummary());
  }
}

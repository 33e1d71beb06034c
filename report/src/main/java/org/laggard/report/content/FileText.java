package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.laggard.report.api.Job;
import org.laggard.schemas.FileIo;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.OrdinaryIo;
import org.laggard.schemas.Units;

/**
 * What a job read and wrote. MPI-IO is judged by its slowest rank, as a file is whole only then.
 */
final class FileText {
  /** Ranks are in different groups when this share of the slowest time lies between them. */
  private static final double GAP_BETWEEN_GROUPS = 0.1;

  private static final int RANKS_SHOWN = 8;

  private FileText() {}

  static Section section(JobReport report, List<Job.Rank> ranks) {
    Section section = new Section("File I/O");
    OrdinaryIo ordinary = report.getOrdinaryIo();
    if (ordinary != null && (ordinary.getWrittenBytes() > 0 || ordinary.getReadBytes() > 0)) {
      addOrdinary(section, ordinary, ranks);
    }
    FileIo io = report.getFileIo();
    if (io != null) {
      addMpiIo(section, io, ranks);
    }
    return section;
  }

  static double ordinarySeconds(Job.Rank rank) {
    OrdinaryIo io = rank.ordinaryIo();
    return io == null ? 0 : io.getSeconds();
  }

  private static void addOrdinary(Section section, OrdinaryIo all, List<Job.Rank> ranks) {
    section.say(
        "The job wrote %s and read %s without MPI-IO, which took %s summed over its ranks."
                .formatted(
                    Units.bytes(all.getWrittenBytes()),
                    Units.bytes(all.getReadBytes()),
                    Units.seconds(all.getSeconds()))
            + " Formatting text is not in that time.");
    Table table = new Table().number("Rank").text("Host").number("Wrote", "Read", "Took");
    int users = 0;
    for (Job.Rank rank :
        ranks.stream()
            .sorted(Comparator.comparingDouble(FileText::ordinarySeconds).reversed())
            .toList()) {
      OrdinaryIo io = rank.ordinaryIo();
      boolean used = io != null && (io.getWrittenBytes() > 0 || io.getReadBytes() > 0);
      if (io != null && used && users++ < RANKS_SHOWN) {
        table.row(
            rank.rank(),
            Links.nodeCell(rank.host()),
            Units.bytes(io.getWrittenBytes()),
            Units.bytes(io.getReadBytes()),
            Units.seconds(io.getSeconds()));
      }
    }
    if (users > RANKS_SHOWN) {
      section.say(
          "Of ranks %d to %d, these took longest."
              .formatted(ranks.get(0).rank(), ranks.get(ranks.size() - 1).rank()));
    }
    section.show(table);
  }

  private static void addMpiIo(Section section, FileIo io, List<Job.Rank> ranks) {
    section.say(
        "%s moved %s through MPI-IO at %s, going by the slowest: rank %d took %s."
            .formatted(
                Units.count(io.getRanks(), "rank"),
                Units.bytes(io.getBytes()),
                rate(io),
                io.getSlowestRank(),
                Units.seconds(io.getSlowestSeconds())));
    double gapSeconds = GAP_BETWEEN_GROUPS * io.getSlowestSeconds();
    if (io.getSlowestSeconds() - io.getFastestSeconds() > gapSeconds) {
      section.say(
          "The fastest took %s. A collective write ends with its slowest rank, so uneven times are"
                  .formatted(Units.seconds(io.getFastestSeconds()))
              + " no fault: even ones can just mean that all ranks waited for the slowest.");
      section.show(table(groups(ranks, gapSeconds)));
    } else if (io.getRanks() > 1) {
      section.say("All took about as long, as they do when collective buffering is in effect.");
    }
  }

  static String rate(FileIo io) {
    return Cell.rate((double) io.getBytes(), io.getSlowestSeconds()).text();
  }

  private static List<List<Job.Rank>> groups(List<Job.Rank> ranks, double gapSeconds) {
    List<List<Job.Rank>> groups = new ArrayList<>();
    double previous = Double.NEGATIVE_INFINITY;
    for (Job.Rank rank :
        ranks.stream()
            .filter(one -> seconds(one) > 0)
            .sorted(Comparator.comparingDouble(FileText::seconds))
            .toList()) {
      if (seconds(rank) - previous > gapSeconds) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(rank);
      previous = seconds(rank);
    }
    return groups.size() > 1 ? groups : List.of();
  }

  private static Table table(List<List<Job.Rank>> groups) {
    Table table = new Table().number("Ranks", "Fastest", "Slowest").prose("Which");
    for (List<Job.Rank> group : groups) {
      table.row(
          group.size(),
          Units.seconds(seconds(group.get(0))),
          Units.seconds(seconds(group.get(group.size() - 1))),
          Units.list(group.stream().map(Job.Rank::rank).sorted().toList())
              + " on "
              + Units.list(group.stream().map(Job.Rank::host).distinct().sorted().toList()));
    }
    return table;
  }

  private static double seconds(Job.Rank rank) {
    return Objects.requireNonNullElse(rank.fileSeconds(), 0.0);
  }
}

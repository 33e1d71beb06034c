package org.laggard.report.content;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.laggard.schemas.Completion;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Locality;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferRow;
import org.laggard.schemas.Units;

/**
 * A job's transfers by size and by how they complete. Time per transfer and per rank always come
 * before a sum over ranks, which is so easily read as time on the clock.
 */
public final class MessageText {
  /** Transfers that take less of the run than this get no sentence of their own. */
  private static final double NOTABLE_SHARE = 0.005;

  private final JobReport report;
  private final List<TransferRow> rows;

  public MessageText(JobReport report) {
    this.report = report;
    this.rows = report.getTransfers().stream().filter(row -> row.getCount() > 0).toList();
  }

  /** The table keeps the rows with the most time, up to the limit. */
  public Section bySize(int rowLimit) {
    Section section = new Section("Messages by size");
    if (rows.isEmpty()) {
      return section;
    }
    List<Transfers> groups = Transfers.mostTimeFirst(rows, this::tableKey);
    section.say(costliest());
    section.show(sizeTable(groups.stream().limit(rowLimit).sorted(Transfers.BY_SIZE).toList()));
    if (groups.size() > rowLimit) {
      List<Transfers> rest = groups.subList(rowLimit, groups.size());
      double seconds = rest.stream().mapToDouble(Transfers::secondsPerRank).sum();
      section.say(
          "Not shown: %s with less time, %s per rank in all."
              .formatted(Units.count(rest.size(), "row"), Units.seconds(seconds)));
    }
    tellEmptyMessages(section);
    return section.say(
        "Sizes are means within a power of two. A transfer's time includes waiting for the other"
            + " side, so a long one may mean a late rank rather than a slow network.");
  }

  /** Only says something when messages complete in several ways, or by polling. */
  public Section byCompletion() {
    Section section = new Section("Messages by how they complete");
    List<TransferRow> messages = rows.stream().filter(Transfers::isPointToPoint).toList();
    Map<Completion, Transfers> ways = Transfers.grouped(messages, TransferRow::getCompletion);
    if (ways.size() < 2 && !ways.containsKey(Completion.POLL)) {
      return section;
    }
    Transfers.mostTimeFirst(messages, Transfers::kindAndSize).stream()
        .filter(alike -> alike.secondsPerRank() >= NOTABLE_SHARE * report.getWallSeconds())
        .flatMap(alike -> pollingCost(alike).stream())
        .limit(3)
        .forEach(section::say);
    Table table = new Table().text("Completed by").number("Count", "Each", "Per rank", "Of run");
    table.prose("");
    ways.values().stream()
        .sorted(Comparator.comparing(way -> way.first().getCompletion()))
        .forEach(
            way ->
                table.row(
                    way.completions(),
                    Units.count(way.count()),
                    Units.seconds(way.secondsEach()),
                    Units.seconds(way.secondsPerRank()),
                    shareOfRun(way),
                    meaning(way.first().getCompletion())));
    return section.show(table);
  }

  private boolean spansNodes() {
    return report.getNodes() > 1;
  }

  private List<Object> tableKey(TransferRow row) {
    Locality locality = spansNodes() ? row.getLocality() : Locality.UNKNOWN;
    return List.of(Transfers.kindAndSize(row), row.getCompletion(), locality);
  }

  private String costliest() {
    Transfers most = Transfers.mostTimeFirst(rows, Transfers::kindAndSize).get(0);
    String rate = most.rate() == null ? "" : " (" + most.rate() + ")";
    String sentence =
        "The most time went to %s: %s each%s, %s per rank, %s of the run."
            .formatted(
                most.description(),
                Units.seconds(most.secondsEach()),
                rate,
                Units.seconds(most.secondsPerRank()),
                shareOfRun(most).text());
    return most.secondsSummed() <= report.getWallSeconds()
        ? sentence
        : sentence
            + " Summed over all ranks that is %s: more than the run, as ranks wait side by side."
                .formatted(Units.seconds(most.secondsSummed()));
  }

  private Table sizeTable(List<Transfers> groups) {
    Table table = new Table().number("Size").text("Transfer", "Via", "Peer");
    table.number("Count", "Each", "Rate", "Per rank", "Of run", "All ranks");
    for (Transfers group : groups) {
      table.row(
          group.bytes() > 0 ? group.size() : "empty",
          group.kind(),
          group.completions(),
          spansNodes() ? peer(group.first().getLocality()) : null,
          Units.count(group.count()),
          Units.seconds(group.secondsEach()),
          group.rate(),
          Units.seconds(group.secondsPerRank()),
          shareOfRun(group),
          Units.seconds(group.secondsSummed()));
    }
    return table.withoutUnknownColumns();
  }

  private long sent(Predicate<TransferRow> which) {
    return rows.stream()
        .filter(row -> row.getKind() == TransferKind.SEND && which.test(row))
        .mapToLong(TransferRow::getCount)
        .sum();
  }

  private void tellEmptyMessages(Section section) {
    long all = sent(row -> true);
    long empty = sent(row -> row.getMaxBytes() == 0);
    long crossing =
        sent(row -> row.getMaxBytes() == 0 && row.getLocality() == Locality.BETWEEN_NODES);
    String left =
        spansNodes() ? ", and " + Units.count(crossing) + " of those left their node" : "";
    if (all > 0) {
      section.say(
          "Of %s sent, %s. Receives count at the size that arrived."
              .formatted(
                  Units.count(all, "message"),
                  empty == 0 ? "none was empty" : Units.count(empty) + " carried no data" + left));
    }
  }

  /** For transfers of one kind and size, some of which were polled for and some not. */
  private static Optional<String> pollingCost(Transfers alike) {
    Map<Boolean, Transfers> split =
        Transfers.grouped(alike.rows(), row -> row.getCompletion() == Completion.POLL);
    Transfers polled = split.get(true);
    Transfers waited = split.get(false);
    if (polled == null || waited == null || waited.secondsEach() <= 0) {
      return Optional.empty();
    }
    return Optional.of(
        "%s took %s each when polled for, and %s when not: %s."
            .formatted(
                Wording.capitalised(alike.description()),
                Units.seconds(polled.secondsEach()),
                Units.seconds(waited.secondsEach()),
                Units.moreOrLess(waited.secondsEach(), polled.secondsEach())));
  }

  private Cell shareOfRun(Transfers group) {
    return Cell.share(group.secondsPerRank(), report.getWallSeconds());
  }

  private static String peer(Locality locality) {
    return switch (locality) {
      case WITHIN_NODE -> "local";
      case BETWEEN_NODES -> "remote";
      case UNKNOWN -> Cell.UNKNOWN;
    };
  }

  private static String meaning(Completion completion) {
    return switch (completion) {
      case BLOCKING -> "MPI_Send, MPI_Recv and the like";
      case WAIT -> "MPI_Wait and its forms";
      case POLL -> "MPI_Test loops, with the gaps in them";
      case UNKNOWN -> "";
    };
  }
}

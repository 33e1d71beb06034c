package org.laggard.explain;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.RankTimes;

/** Prints figures as each tool lays them out. Times are in hundredths, as tools round them. */
public enum Printer {
  OSU(
      Format.OSU,
      "# OSU MPI Latency Test v7.3\n# Size          Latency (us)\n",
      "%2$-10d%3$18.2f\n",
      ""),
  IMB(
      Format.IMB,
      """
      #----------------------------------------------------------------
      # Benchmarking Allreduce
      # #processes = 64
      #----------------------------------------------------------------
             #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]
      """,
      "%2$13d         1000%3$13.2f%3$13.2f%3$13.2f\n",
      "\n# All processes entering MPI_Finalize\n"),
  APS(
      Format.APS,
      """
      | Message Sizes summary for all ranks
      |--------------------------------------------------------------------------
      | Message size(B)   Volume(MB)   Volume(%)   Transfers   Time(sec)   Time(%)
      |--------------------------------------------------------------------------
      """,
      "%2$17d     1.25E+03        0.50     1000000%3$12.2f      1.25\n",
      "|=========\n| TOTAL      9.00   100.00   7000000   1.00   100.00\n"),
  SIZE_TABLE(Format.SIZE_TABLE, "message size   time\n", "%2$-14d%3$.2f us\n", ""),
  MPIP(
      Format.MPIP,
      "@ mpiP\n@--- MPI Time (seconds) -------\n-------\nTask    AppTime    MPITime     MPI%\n",
      "%1$4d      1e+05%3$11.2f     1.00\n",
      "   *      1e+06      1e+04     1.00\n-------\n@--- End of Report -------\n"),
  RANK_TIMES(Format.RANK_TIMES, "", "Rank %1$d took %3$.2f seconds\n", "");

  final Format format;
  private final String head;
  private final String row;
  private final String tail;

  Printer(Format format, String head, String row, String tail) {
    this.format = format;
    this.head = head;
    this.row = row;
    this.tail = tail;
  }

  /** Row n is rank n, or a size of 2^n bytes. */
  public String print(List<Integer> hundredths) {
    return IntStream.range(0, hundredths.size())
        .mapToObj(i -> String.format(Locale.ROOT, row, i, 1L << i, hundredths.get(i) / 100.0))
        .collect(joining("", head, tail));
  }

  /** The figures of {@link #print}, as they were read back. */
  static List<Integer> hundredths(Explanation run) {
    Stream<Double> values;
    if (run.measurements() instanceof RankTimes times) {
      values = times.times().values().stream();
    } else if (run.measurements() instanceof Profile profile && profile.sizes().isEmpty()) {
      values = profile.perRank().stream().map(Profile.Rank::mpiSeconds);
    } else {
      values =
          Outputs.tables(run).stream()
              .flatMap(table -> Outputs.column(table, Measure.MICROSECONDS).stream());
    }
    return values.map(value -> (int) Math.round(100 * value)).toList();
  }
}

package org.laggard.analysis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.specific.SpecificDatumReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.state.BookEntry;
import org.laggard.schemas.state.NodeMemory;
import org.laggard.schemas.state.RunMemory;

/** Goes on from the state that release 0.1.0 had in the middle of each kind of fault. */
class UpgradeTest {
  /** The stored files hold one run and two nodes for each of these, in this order. */
  enum Fault {
    STRAGGLER(job -> job.rank(2).workSeconds *= 2),
    IMBALANCE(job -> {}),
    CPU_CONTENTION(job -> job.rank(1).delayed = 0.5),
    SLOW_TRANSFER(job -> job.transferSeconds = 0.03),
    POLLING(job -> job.completion = Completion.POLL),
    SLOW_IO(job -> job.rank(3).writeSeconds = 0.4),
    STALL(
        job ->
            Stream.of(0, 1, 3).forEach(rank -> job.rank(rank).waitsInCollective("MPI_Barrier", 9)));

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
    private final Consumer<SimulatedJob> onset;

    Fault(Consumer<SimulatedJob> onset) {
      this.onset = onset;
    }

    /** A job at the moment at which its state was stored. */
    SimulatedJob play() {
      var job = new SimulatedJob(2, 2);
      job.intervalSeconds = 10;
      switch (this) {
        case IMBALANCE -> job.rank(3).workSeconds *= 2;
        case POLLING -> job.transferSeconds = 0.05;
        case SLOW_IO -> job.all(rank -> rank.writeSeconds = 0.1);
        default -> {}
      }
      job.run(60);
      onset.accept(job);
      goOn(job, 100);
      return job;
    }

    void goOn(SimulatedJob job, int seconds) {
      if (this == STALL) {
        job.standStill(seconds);
      } else {
        job.run(seconds);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anOpenFindingNeitherClosesNorRepeats(Fault fault) throws IOException {
    int index = List.of(Fault.values()).indexOf(fault);
    RunMemory run = stored("runs", RunMemory.class).get(index);
    Finding before = run.getFindings().get(0).getFinding();
    assertThat(before.getKind().name()).isEqualTo(fault.name());
    SimulatedJob job = fault.play();

    job.restore(run, stored("nodes", NodeMemory.class).subList(2 * index, 2 * index + 2));
    job.staggerSeconds = 3;

    for (int second = 0; second < 200; second++) {
      fault.goOn(job, 1);
      assertThat(run.getFindings())
          .as("after %d s", second)
          .map(BookEntry::getFinding)
          .singleElement()
          .satisfies(
              now -> {
                assertThat(now.getId()).isEqualTo(before.getId());
                assertThat(now.getResolvedAt()).isNull();
              });
    }
    assertThat(job.open().get(0).getCoreHoursLost()).isGreaterThan(2 * before.getCoreHoursLost());
  }

  private static <T> List<T> stored(String name, Class<T> type) throws IOException {
    var records = new ArrayList<T>();
    try (var file =
        new DataFileStream<>(
            UpgradeTest.class.getResourceAsStream("/0.1.0/" + name + ".avro"),
            new SpecificDatumReader<>(type))) {
      file.forEach(records::add);
    }
    return records;
  }
}

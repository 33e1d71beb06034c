package org.laggard.agent.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.laggard.agent.FakeNode;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;

/**
 * Running jobs and a spool outlive an upgrade, so every build must open those of every release. The
 * files are from a real job, by {@code bench/bin/store-formats}.
 */
class StoredFilesTest {
  @TempDir Path folder;

  static List<Path> releases() throws IOException {
    try (Stream<Path> archives = Files.list(Path.of("src/test/resources/stored"))) {
      return archives.toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void opensTheProbesFiles(Path release) throws IOException {
    unpack(release, "probe");

    try (var node = new FakeNode(folder)) {
      assertIsTheStoredJob(node.next(RunSample::getLast));
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void opensTheSpool(Path release) throws Exception {
    unpack(release, "spool");

    Spool.Segment segment = new Spool(folder, "another boot").oldest();

    assertThat(segment.damaged()).isFalse();
    List<RunSample> ended = new ArrayList<>();
    for (byte[] record : segment.records()) {
      if (Codec.decode(record, Sample.class).getBody() instanceof RunSample run && run.getLast()) {
        ended.add(run);
      }
    }
    assertThat(ended).singleElement().satisfies(StoredFilesTest::assertIsTheStoredJob);
  }

  private static void assertIsTheStoredJob(RunSample run) {
    long everySize = (1 << 20) - 1;
    assertThat(run.getIdentity().getName()).isEqualTo("stored");
    assertThat(run.getSoftware().getFamily()).isEqualTo(MpiFamily.OPEN_MPI_4);
    assertThat(run.getLaunch().getLauncher().getExitStatus()).isZero();
    assertThat(run.getRanks())
        .hasSize(2)
        .allMatch(r -> r.getPhase() == RankPhase.EXITED && r.getMpiNanos() > 0);
    assertThat(run.getCalls())
        .extracting(CallTotal::getCall, CallTotal::getCount, CallTotal::getBytes)
        .contains(tuple("MPI_Isend", 40L, 2 * everySize), tuple("MPI_Barrier", 2L, 0L));
    assertThat(run.getWithinNodeBytes()).isEqualTo(4 * everySize);
    assertThat(run.getTransfers())
        .isNotEmpty()
        .allMatch(row -> row.getHistogram().stream().mapToLong(n -> n).sum() == row.getCount());
  }

  private void unpack(Path archive, String part) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(archive);
        Stream<Path> files = Files.list(zip.getPath(part))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName().toString()));
      }
    }
  }
}

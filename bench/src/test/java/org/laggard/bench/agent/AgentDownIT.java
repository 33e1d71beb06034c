package org.laggard.bench.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.laggard.bench.agent.TestNode.SENDRECVS_AT_START;
import static org.laggard.bench.agent.TestNode.firstAllowedCpu;
import static org.laggard.bench.agent.TestNode.sendrecvs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbeFiles;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

/** Real jobs run while no agent does, and their files are read afterwards. */
class AgentDownIT {
  private TestNode node;

  @BeforeEach
  void makeNode(@TempDir Path folder) throws IOException {
    node = new TestNode(folder);
    Files.createDirectory(node.directory());
  }

  @Test
  void holdsAJobInLittleSpaceAfterAThousandOthers() throws IOException {
    for (int file = 0; file < 7000; file++) {
      Files.createFile(node.directory().resolve(file + ".old"));
    }

    node.job("held", 0).run().orThrow();

    var used = Command.of("sh", "-c", "du -kc *.rank *.launch | tail -1").in(node.directory());
    assertThat(Integer.parseInt(used.run().orThrow().out().split("\t", -1)[0])).isLessThan(150);
    RunSample run = onlyRun();
    assertThat(sendrecvs(run)).isEqualTo(2 * SENDRECVS_AT_START);
    assertThat(run.getGaps()).isEmpty();
    assertThat(run.getTransfers())
        .hasSizeGreaterThan(40)
        .allMatch(row -> row.getHistogram().stream().mapToLong(n -> n).sum() == row.getCount());
  }

  @Test
  void saysInTheRecordAndInTheDoctorThatAJobFoundNoRoom() throws IOException {
    assumeTrue(OwnUser.uid() == 0, "only root can mount a small disk");
    String script =
        """
        mount -t tmpfs -o size=10m small "$LAGGARD_DIR"
        head -c 9400k /dev/zero >"$LAGGARD_DIR/fill"
        "$@"
        "$JAVA" -jar "$AGENT" doctor || true
        rm "$LAGGARD_DIR/fill"
        cp -a "$LAGGARD_DIR" "$0"
        umount "$LAGGARD_DIR"
        cp -a "$0/." "$LAGGARD_DIR"
        """;

    String doctorWhileFull =
        Command.of("unshare", "--mount", "sh", "-ec", script, node.folder().resolve("copy"))
            .wrapping(node.job("crowded", 0))
            .env("JAVA", Path.of(System.getProperty("java.home"), "bin", "java"))
            .env("AGENT", Checkout.path("ingest-agent/target/lib/laggard-agent.jar"))
            .run()
            .orThrow()
            .out();

    RunSample run = onlyRun();
    assertThat(run.getGaps()).containsExactly(new Gap(GapReason.NO_FILE, 2L));
    assertThat(run.getIdentity().getName()).isEqualTo("crowded");
    assertThat(run.getWorldSize()).isEqualTo(2);
    assertThat(doctorWhileFull).contains("FAIL  directory");
    assertThat(node.laggard("doctor").run().out())
        .contains("WARN  directory  A job went unrecorded");
  }

  @Test
  void countsTheWaitInMpiFinalizeOnNoMoreCoresThanTheRanksMayUse() throws IOException {
    Path program = node.folder().resolve("late_to_finalize");
    Mpi.OPEN_MPI_4.compile(Checkout.path("bench/src/test/c/agent/late_to_finalize.c"), program);

    Checkout.laggard("run", "--")
        .wrapping(Mpi.OPEN_MPI_4.mpirun(2).args("taskset", "-c", firstAllowedCpu(), program))
        .env("LAGGARD_DIR", node.directory())
        .env("SLURM_CPUS_PER_TASK", 64)
        .run()
        .orThrow();

    List<RankSample> ranks = onlyRun().getRanks();
    assertThat(ranks.get(0).getMpiNanos()).isGreaterThan(900_000_000);
    assertThat(ranks).extracting(RankSample::getCoreShare).containsExactly(0.5, 0.5);
  }

  private RunSample onlyRun() throws IOException {
    List<RunSample> runs = ProbeFiles.read(node.directory());
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }
}

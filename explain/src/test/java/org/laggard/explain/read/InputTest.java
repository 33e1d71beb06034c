package org.laggard.explain.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.input.CircularInputStream;
import org.junit.jupiter.api.Test;
import org.laggard.explain.Outputs;
import org.laggard.explain.Printer;
import org.laggard.explain.model.Profile;

class InputTest {
  @Test
  void refusesALargeFileWithoutReadingIt() {
    var bytes = new ByteArrayInputStream(new byte[10]);

    assertThatThrownBy(() -> ToolOutput.read("big", bytes, Input.MOST_BYTES + 1))
        .hasMessageContainingAll("big", "limit of 20 MB", "1 GB");
    assertThat(bytes.available()).isEqualTo(10);
  }

  @Test
  void refusesAnEndlessLine() {
    var endless = new CircularInputStream(new byte[] {'x'}, -1);

    assertThatThrownBy(() -> ToolOutput.read("pipe", endless, 0))
        .hasMessageContaining("limit of 20 MB");
  }

  @Test
  void doesNotCountAnMpipReportsLinesByRankAndCallSite() throws IOException {
    String head =
        Printer.MPIP.print(List.of(100, 200))
            + "@--- Callsite Time statistics (all, milliseconds): 9 ---\n";
    byte[] row =
        "Allreduce            2    0     50     48.4     7.65     6.05  84.80  89.13\n"
            .getBytes(UTF_8);
    var report =
        new SequenceInputStream(
            new ByteArrayInputStream(head.getBytes(UTF_8)),
            new CircularInputStream(row, Input.MOST_KEPT_BYTES + 1000));

    var profile = (Profile) ToolOutput.read("report", report, 0).readings().get(0).measurements();

    assertThat(profile.perRank()).hasSize(2);
  }

  @Test
  void findsNoTableInNoise() {
    byte[] noise = new byte[10_000_000];
    new Random(1).nextBytes(noise);

    assertThatThrownBy(() -> Outputs.source("noise", noise))
        .hasMessageContainingAll("neither UTF-8 text", "mpip");
  }

  @Test
  void saysWhyNothingWasRead() {
    assertThatThrownBy(() -> Outputs.readings(" \n")).hasMessageContaining("it is empty");
    assertThatThrownBy(() -> Outputs.readings("Dear all,\nmy job is slow.\n"))
        .hasMessageContaining("no known format");
    assertThatThrownBy(
            () -> Outputs.readings("# OSU MPI Latency Test v7.3\n# Size   Latency (us)\n"))
        .hasMessageContaining("looks like osu output, but holds no measurement");
  }
}

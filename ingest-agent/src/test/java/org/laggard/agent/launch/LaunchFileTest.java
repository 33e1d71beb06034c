package org.laggard.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.schemas.Hop;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.LauncherProcess;

class LaunchFileTest {
  /** Spaces stand for the NULs that end entries. */
  private static LaunchFile parse(String entries, boolean locked) throws MalformedFileException {
    return LaunchFile.parse(ByteBuffer.wrap(entries.replace(' ', '\0').getBytes(UTF_8)), locked);
  }

  private static LaunchFile mark(String entries) throws MalformedFileException {
    return parse("laggard-launch=1 run=r " + entries, false);
  }

  @Test
  void leavesOutAnEntryThatIsHalfWritten() throws MalformedFileException {
    LaunchFile hop = mark("role=hop started=5 hop=ffffffffffffffff target=me@n2 arrived=12");

    assertThat(new HostPart(List.of(hop), 99).build().getHops())
        .containsExactly(new Hop(-1L, "n2", 5L, null, null, false));
  }

  @Test
  void endsALauncherThatLostItsLockWithoutAStatus() throws MalformedFileException {
    var files = List.of(mark("role=launcher started=7 "), mark("role=command started=5 "));

    assertThat(new HostPart(files, 99).build().getLauncher())
        .isEqualTo(new LauncherProcess(5L, 7L, 99L, null));
  }

  @Test
  void holdsASlurmNodeForAsLongAsOneOfItsPrologsRuns() throws MalformedFileException {
    String prolog = "laggard-launch=1 run=r role=prolog started=6 stepd=5 ";
    LaunchFile task = mark("role=task started=9 stepd=4 rank=0 ");
    LaunchPart held = new HostPart(List.of(parse(prolog, true), task), 99).build();

    assertThat(held.getArrivedNanos()).isEqualTo(4);
    assertThat(held.getReleasedNanos()).isNull();
    assertThat(new HostPart(List.of(parse(prolog, false), task), 99).build().getReleasedNanos())
        .isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "laggard-launch=2 run=r role=daemon started=1 ",
        "laggard-launch=1 role=daemon started=1 ",
        "laggard-launch=1 run=r role=king started=1 ",
        "laggard-launch=1 run=r role=daemon started=-1 ",
        "laggard-launch=1 run=r role=daemon started=99999999999999999999 ",
        "laggard-launch=1 run=r role=hop started=1 hop=1 "
      })
  void refuses(String entries) {
    assertThatThrownBy(() -> parse(entries, false)).isInstanceOf(MalformedFileException.class);
  }
}

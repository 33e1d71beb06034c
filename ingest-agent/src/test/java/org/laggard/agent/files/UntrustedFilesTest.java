package org.laggard.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RunSample;

class UntrustedFilesTest {
  private static final int OTHER_UID = 54_321;

  @TempDir Path directory;
  @TempDir Path elsewhere;
  private FakeNode node;

  @BeforeEach
  void startAgent() throws IOException {
    node = new FakeNode(directory);
  }

  @AfterEach
  void stopAgent() throws IOException {
    node.close();
  }

  @Test
  void neitherReadsNorDeletesWhatALinkLeadsTo() throws IOException {
    byte[] secret = new FakeRank("secret", 0).bytes();
    Path symbolic = Files.write(elsewhere.resolve("a"), secret);
    Path hard = Files.write(elsewhere.resolve("b"), secret);
    Files.createSymbolicLink(directory.resolve("a.rank"), symbolic);
    Files.createLink(directory.resolve("b.rank"), hard);
    Files.createSymbolicLink(directory.resolve("c.rank"), elsewhere);

    node.stepUntil(true, () -> node.rankFiles().isEmpty());

    assertThat(node.runs()).isEmpty();
    assertThat(node.heartbeat().getRefusedFiles()).isEqualTo(3);
    assertThat(symbolic).hasBinaryContent(secret);
    assertThat(hard).hasBinaryContent(secret);
  }

  @Test
  void goesOnPastFifosFoldersAndRubbish() throws Exception {
    fifo(directory.resolve("fifo.rank"));
    Path inFolder =
        Files.createFile(Files.createDirectory(directory.resolve("folder.rank")).resolve("kept"));
    Files.writeString(directory.resolve("text.rank"), "x".repeat(1000));
    Files.write(directory.resolve("huge.launch"), new byte[1 << 20]);
    Path unrelated = Files.writeString(directory.resolve("notes.txt"), "mine");
    new FakeRank("honest", 0).start(directory);

    node.stepUntil(true, () -> node.heartbeat().getRefusedFiles() == 4 && !node.runs().isEmpty());

    assertThat(node.heartbeat().getFailedSteps()).isZero();
    assertThat(inFolder).exists();
    assertThat(unrelated).exists();
  }

  @Test
  void waitsWithTheOwnersOtherFilesWhenAFileTurnsIntoAFifoAsItIsOpened() throws Exception {
    Path swapped = Files.writeString(directory.resolve("swapped"), "x");
    FileStatus asChecked = FileStatus.of(swapped);
    Files.delete(swapped);
    fifo(swapped);
    Path plain = Files.writeString(directory.resolve("plain"), "x");
    Executor threads = task -> new Thread(task).start();
    var opener = new Opener(threads);

    assertThat(opener.open(swapped, asChecked)).isEmpty();
    opener.beginStep();
    assertThat(opener.open(plain, FileStatus.of(plain))).isEmpty();

    FileChannel.open(swapped, WRITE).close();
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              opener.beginStep();
              return opener.open(plain, FileStatus.of(plain)).isPresent();
            });
  }

  @Test
  void showsAGapWhenALiveFileIsTruncated() throws IOException {
    Path victim = new FakeRank("a", 0).sent(3).start(directory).path();
    new FakeRank("a", 1).sent(4).start(directory);
    node.next();

    Files.write(victim, new byte[10]);
    RunSample run = node.next();

    assertThat(run.getGaps()).containsExactly(new Gap(GapReason.UNREADABLE_FILE, 1L));
    assertThat(run.getRanks()).extracting(rank -> rank.getCalls()).containsExactly(3L, 4L);
  }

  @Test
  void leavesAloneAFileThatTookTheNameOfAnEndedOne() throws IOException {
    node.answer = new CompletableFuture<>();
    Path name = new FakeRank("a", 0).start(directory).exit().path();
    node.next(RunSample::getLast);
    Files.delete(name);
    Files.writeString(name, "another file");

    node.answer.complete(true);
    node.close();

    assertThat(name).hasContent("another file");
  }

  @Test
  void keepsControlCharactersAndLongTextOutOfNames() throws IOException {
    new FakeRank("a", 0, "name=\u001b[2Jwipe\nit", "account=" + "x".repeat(5000)).start(directory);

    RunSample run = node.next();

    assertThat(run.getIdentity().getName()).isEqualTo(" [2Jwipe it");
    assertThat(run.getIdentity().getAccount()).hasSize(256);
  }

  @Test
  void sweepsAbandonedDraftsOnly() throws IOException {
    Path old =
        Files.setLastModifiedTime(
            Files.createFile(directory.resolve("old.tmp")), FileTime.fromMillis(0));
    Path young = Files.createFile(directory.resolve("young.tmp"));

    node.stepUntil(true, () -> !Files.exists(old));

    assertThat(young).exists();
  }

  @Test
  void givesAUserWhoCopiesATokenARunOfTheirOwn() throws IOException {
    assumeTrue(OwnUser.uid() == 0, "only root can make another user's files");
    new FakeRank("a", 0).sent(3).start(directory);
    giveAway(new FakeRank("a", 1).sent(999).start(directory).path());

    RunSample honest = node.next(run -> run.getIdentity().getUid() == 0);
    RunSample copy = node.next(run -> run.getIdentity().getUid() == OTHER_UID);

    assertThat(honest.getCalls().get(0).getCount()).isEqualTo(3);
    assertThat(honest.getIdentity().getUser()).isEqualTo("root");
    assertThat(copy.getIdentity().getRunId()).isNotEqualTo(honest.getIdentity().getRunId());
    // This JVM holds both locks, and the kernel's figures for it are not that user's to report.
    assertThat(honest.getRanks().get(0).getCpuNanos()).isPositive();
    assertThat(copy.getRanks().get(0).getCpuNanos()).isNull();
    assertThat(copy.getRanks().get(0).getProcessState()).isEqualTo(ProcessState.UNKNOWN);
  }

  @Test
  void seesOtherUsersJobsWhileOneUserIsOverTheLimitOnRuns() throws IOException {
    assumeTrue(OwnUser.uid() == 0, "only root can make another user's files");
    node.answer = new CompletableFuture<>();
    for (int run = 0; run < 300; run++) {
      String mark =
          String.join("\0", "laggard-launch=1", "role=daemon", "started=5", "run=" + run, "");
      giveAway(Files.writeString(directory.resolve(run + ".launch"), mark));
    }
    new FakeRank("honest", 0).start(directory);

    node.stepUntil(true, () -> runsOf(0) == 1 && runsOf(OTHER_UID) >= 256);
    node.step(true);
    assertThat(runsOf(OTHER_UID)).isEqualTo(256);

    node.answer.complete(true);
    node.stepUntil(true, () -> runsOf(OTHER_UID) == 300);
  }

  @Test
  void doesNotFollowALinkPutWhereItsOwnFolderBelongs(@TempDir Path fresh) throws IOException {
    Path folder = AgentFolder.of(fresh, OwnUser.uid()).path();
    Files.createSymbolicLink(folder, elsewhere);

    try (var agent = new FakeNode(fresh)) {
      agent.step(true);
    }

    assertThat(elsewhere).isEmptyDirectory();
    assertThat(Files.isDirectory(folder, NOFOLLOW_LINKS)).isTrue();
  }

  private long runsOf(long uid) {
    return node.runs().stream()
        .map(RunSample::getIdentity)
        .filter(who -> who.getUid() == uid)
        .map(who -> who.getRunId())
        .distinct()
        .count();
  }

  private static void giveAway(Path file) throws IOException {
    Files.setAttribute(file, "unix:uid", OTHER_UID);
  }

  private static void fifo(Path path) throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("mkfifo", path.toString()).start().waitFor()).isZero();
  }
}

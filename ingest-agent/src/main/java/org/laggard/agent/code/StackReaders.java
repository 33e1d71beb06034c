package org.laggard.agent.code;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CodeLack;
import org.laggard.schemas.OwnUser;

/**
 * Starts {@code laggard-stacks} for a run: by itself where the agent may, and else through the
 * site's helper.
 */
public final class StackReaders {
  /** Each takes two processes and some tens of megabytes. */
  private static final int MOST_AT_ONCE = 32;

  private final Path program;
  private final Path helperSocket;
  private final Executor threads;
  private final Semaphore room = new Semaphore(MOST_AT_ONCE);

  public StackReaders(Path program, Path helperSocket, Executor threads) {
    this.program = program;
    this.helperSocket = helperSocket;
    this.threads = threads;
  }

  public static Path installedProgram() {
    return Path.of(
        System.getProperty("laggard.native", "/usr/lib/laggard/native"), "laggard-stacks");
  }

  public static Path installedSocket() {
    return Path.of(System.getProperty("laggard.stacksSocket", "/run/laggard-stacks.socket"));
  }

  /** Why {@link #open} may not be called now, or null if it may. */
  @Nullable CodeLack obstacle(long uid) {
    if (!startsItself(uid) && (uid == 0 || !Files.isWritable(helperSocket))) {
      return CodeLack.NO_HELPER;
    }
    return room.availablePermits() > 0 ? null : CodeLack.TOO_MANY_JOBS;
  }

  StackReader open(long uid, int pid) {
    room.acquireUninterruptibly();
    return new StackReader(
        startsItself(uid) ? this::start : this::connect,
        "owner " + uid + " " + pid,
        threads,
        room::release);
  }

  private boolean startsItself(long uid) {
    long own = OwnUser.uid();
    return (own == 0 || own == uid) && Files.isExecutable(program);
  }

  private StackReader.Line start() throws IOException {
    var builder =
        new ProcessBuilder(program.toString())
            .redirectError(Redirect.DISCARD)
            .directory(new File("/"));
    // The job's owner could read it.
    builder.environment().keySet().retainAll(Set.of("PATH"));
    Process process = builder.start();
    return new StackReader.Line(
        process.getInputStream(),
        process.getOutputStream(),
        () -> process.toHandle().destroyForcibly());
  }

  private StackReader.Line connect() throws IOException {
    SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(helperSocket));
    return new StackReader.Line(
        Channels.newInputStream(socket), Channels.newOutputStream(socket), socket);
  }
}

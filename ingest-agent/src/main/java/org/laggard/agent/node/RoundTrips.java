package org.laggard.agent.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lowest TCP round-trip time from ranks to other hosts. The kernel tells it over netlink
 * only, which Java cannot speak, so this runs iproute2's {@code ss}, once in a step at most.
 */
public final class RoundTrips {
  private static final List<String> COMMAND =
      List.of(
          "ss",
          "--tcp",
          "--info",
          "--numeric",
          "--extended",
          "--no-header",
          "state",
          "established");
  private static final int MAX_SOCKETS = 20_000;
  private static final int MAX_RANKS = 8;
  private static final int MAX_DESCRIPTORS = 512;
  private static final int TIMEOUT_SECONDS = 2;
  private static final Pattern SOCKET =
      Pattern.compile(
          "\\d+ +\\d+ +(?<local>\\S+):\\d+ +(?<peer>\\S+):\\d+ .*\\bino:(?<inode>\\d+)");
  private static final Pattern ROUND_TRIP = Pattern.compile("\\brtt:(\\d+(\\.\\d+)?)/");
  private static final Pattern LOOPBACK = Pattern.compile("(\\[::ffff:)?127\\..*|\\[::1]");

  private final KernelFiles kernel;
  private final Duration recent;
  private @Nullable Map<String, Long> nanosBySocket;

  /** A connection that has not sent within {@code recent} says nothing of the link as it is now. */
  public RoundTrips(KernelFiles kernel, Duration recent) {
    this.kernel = kernel;
    this.recent = recent;
  }

  public void beginStep() {
    nanosBySocket = null;
  }

  public @Nullable Long lowestNanos(List<Integer> pids) {
    if (nanosBySocket == null) {
      nanosBySocket = ask();
    }
    Long lowest = null;
    // Ranks from both ends of the node's block are the ones with neighbours elsewhere.
    for (int i = 0; i < Math.min(pids.size(), MAX_RANKS) && !nanosBySocket.isEmpty(); i++) {
      String folder = "/proc/" + pids.get(i % 2 == 0 ? i / 2 : pids.size() - 1 - i / 2) + "/fd/";
      for (String descriptor : kernel.list(folder).stream().limit(MAX_DESCRIPTORS).toList()) {
        Long nanos = nanosBySocket.get(target(folder + descriptor));
        if (nanos != null && (lowest == null || nanos < lowest)) {
          lowest = nanos;
        }
      }
    }
    return lowest;
  }

  /** Keyed as a descriptor's link reads. Each socket has a line, and its figures the next. */
  static Map<String, Long> parse(Stream<String> lines, Duration recent) {
    var nanosBySocket = new HashMap<String, Long>();
    String socket = null;
    for (var rest = lines.limit(2L * MAX_SOCKETS).iterator(); rest.hasNext(); ) {
      String line = rest.next();
      if (!line.startsWith("\t")) {
        socket = socketToAnotherHost(line);
        continue;
      }
      Matcher millis = ROUND_TRIP.matcher(line);
      Long idleMillis = KernelFiles.labelled(line, " lastsnd:");
      if (socket != null
          && millis.find()
          && (idleMillis == null || idleMillis <= recent.toMillis())) {
        nanosBySocket.put(socket, Math.round(Double.parseDouble(millis.group(1)) * 1e6));
      }
    }
    return nanosBySocket;
  }

  private static @Nullable String socketToAnotherHost(String line) {
    Matcher socket = SOCKET.matcher(line);
    if (!socket.lookingAt()) {
      return null;
    }
    String peer = socket.group("peer");
    boolean local = peer.equals(socket.group("local")) || LOOPBACK.matcher(peer).matches();
    return local ? null : "socket:[" + socket.group("inode") + "]";
  }

  private Map<String, Long> ask() {
    try {
      Process ss = new ProcessBuilder(COMMAND).redirectError(Redirect.DISCARD).start();
      CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, SECONDS, Runnable::run)
          .execute(ss::destroyForcibly);
      try (BufferedReader output = ss.inputReader(ISO_8859_1)) {
        return parse(output.lines(), recent);
      } finally {
        ss.destroyForcibly();
      }
    } catch (IOException | UncheckedIOException e) {
      return Map.of();
    }
  }

  private String target(String link) {
    try {
      return Files.readSymbolicLink(kernel.path(link)).toString();
    } catch (IOException e) {
      return "";
    }
  }
}

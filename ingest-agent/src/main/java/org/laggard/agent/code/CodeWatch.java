package org.laggard.agent.code;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CodeLack;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.NodeCode;
import org.laggard.schemas.RankProfile;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.StackGroup;
import org.laggard.schemas.StackGroups;

/**
 * Follows where one run's ranks on this node are in their code. It never waits for the stack
 * reader.
 */
public final class CodeWatch {
  private static final long SPARSE_ANSWERS_NANOS = Duration.ofMillis(4500).toNanos();
  private static final long CLOSE_ANSWERS_NANOS = Duration.ofMillis(1500).toNanos();

  /** How long a run's last record may wait for the last samples. */
  private static final long LAST_ANSWER_NANOS = Duration.ofSeconds(2).toNanos();

  private static final long RETRY_NANOS = Duration.ofMinutes(1).toNanos();
  private static final int MOST_FAILURES = 3;
  private static final int MOST_FUNCTIONS = 12;

  public final CallSites sites = new CallSites();
  private final long uid;
  private final Map<Integer, Subject> subjects = new TreeMap<>();
  private final Map<Integer, Subject> byPid = new HashMap<>();
  private final Map<Integer, StackGroup> lastSeen = new HashMap<>();
  private final Attention attention = new Attention();
  private final OutputRoutines output = new OutputRoutines();
  private final ProfileHistory rest = new ProfileHistory();
  private final Tallies total = new Tallies();
  private final Set<CodeLack> lacks = EnumSet.noneOf(CodeLack.class);
  private @Nullable StackReader reader;
  private @Nullable CompletableFuture<Readout> answer;
  private long askedNanos;
  private long readerCpuNanos;
  private long retryNanos;
  private long endedNanos;
  private int failures;

  public CodeWatch(long uid) {
    this.uid = uid;
  }

  /** Call it each second, with the ranks that have left MPI_Init. */
  public void step(
      StackReaders readers, List<RankState> ranks, boolean paceChanged, long nowNanos) {
    collect(nowNanos);
    subjects.values().forEach(subject -> subject.pid = 0);
    for (RankState rank : ranks) {
      subjects.computeIfAbsent(rank.rank(), Subject::new).follow(rank, nowNanos);
    }
    if (paceChanged) {
      attention.hurry(nowNanos);
    }
    List<Subject> live = subjects.values().stream().filter(subject -> subject.pid > 0).toList();
    if (live.isEmpty() || answer != null) {
      return;
    }
    StackReader open = reader != null ? reader : open(readers, live.get(0).pid, nowNanos);
    if (open != null) {
      direct(open, live, nowNanos);
    }
  }

  /** Call it once the run has ended, until it says that the last samples are in. */
  public boolean finish(long nowNanos) {
    endedNanos = endedNanos == 0 ? nowNanos : endedNanos;
    collect(nowNanos);
    if (reader != null && answer == null && askedNanos < endedNanos) {
      // py-spy gives up its last samples only when its rank is let go.
      var commands = new ArrayList<String>();
      byPid.forEach(
          (pid, subject) -> {
            if (subject.periodMicros > 0) {
              commands.add("watch " + pid + " 0");
            }
            subject.pid = subject.periodMicros = 0;
          });
      ask(reader, commands, nowNanos);
    } else if (answer == null || nowNanos - endedNanos >= LAST_ANSWER_NANOS) {
      close();
    }
    return reader == null;
  }

  public void close() {
    if (reader != null) {
      reader.close();
    }
    reader = null;
    answer = null;
    readerCpuNanos = 0;
    subjects.values().forEach(subject -> subject.periodMicros = 0);
  }

  /** Null before any rank has left MPI_Init. */
  public @Nullable NodeCode describe(List<RankSample> ranks, long nowNanos) {
    collect(nowNanos);
    if (ranks.stream().allMatch(rank -> rank.getInitLeftNanos() == null)) {
      return null;
    }
    boolean sampled = total.samples > 0 && !lacks.contains(CodeLack.SAMPLES);
    return new NodeCode(
        sites.dearest(),
        groups(ranks, nowNanos),
        sampled ? total.watchedNanos / 1e9 : 0,
        sampled ? functions() : List.of(),
        (float) total.share(total.outputNanos),
        (float) total.share(total.formattingNanos),
        sampled ? profiles() : List.of(),
        List.copyOf(lacks));
  }

  private @Nullable StackReader open(StackReaders readers, int pid, long nowNanos) {
    if (failures == MOST_FAILURES || nowNanos < retryNanos) {
      return null;
    }
    lacks.removeAll(Set.of(CodeLack.NO_HELPER, CodeLack.TOO_MANY_JOBS));
    CodeLack obstacle = readers.obstacle(uid);
    if (obstacle != null) {
      lacks.add(obstacle);
      retryNanos = nowNanos + RETRY_NANOS / 6;
      return null;
    }
    reader = readers.open(uid, pid);
    return reader;
  }

  private void direct(StackReader open, List<Subject> live, long nowNanos) {
    endedNanos = 0;
    Map<Subject, Integer> periods = attention.choose(live, nowNanos);
    var commands = new ArrayList<String>();
    for (Subject subject : live) {
      int micros = periods.getOrDefault(subject, 0);
      if (micros != subject.periodMicros) {
        // Those that end come first, to make room.
        commands.add(micros == 0 ? 0 : commands.size(), "watch " + subject.pid + " " + micros);
        subject.periodMicros = micros;
      }
      byPid.put(subject.pid, subject);
    }
    long everyNanos =
        periods.values().stream().anyMatch(micros -> micros < Attention.SPARSE_MICROS)
            ? CLOSE_ANSWERS_NANOS
            : SPARSE_ANSWERS_NANOS;
    if (!commands.isEmpty()
        || sites.hasQuestions()
        || (!periods.isEmpty() && nowNanos - askedNanos >= everyNanos)) {
      ask(open, commands, nowNanos);
    }
  }

  private void ask(StackReader open, List<String> commands, long nowNanos) {
    commands.addAll(sites.questions());
    answer = open.ask(commands);
    askedNanos = nowNanos;
  }

  private void collect(long nowNanos) {
    if (answer == null || !answer.isDone()) {
      return;
    }
    if (answer.isCompletedExceptionally()) {
      failures++;
      retryNanos = nowNanos + RETRY_NANOS;
      lacks.add(CodeLack.READER_FAILED);
      close();
      return;
    }
    Readout readout = answer.join();
    answer = null;
    attention.pay(readout.cpuNanos - readerCpuNanos);
    readerCpuNanos = readout.cpuNanos;
    lacks.addAll(readout.lacks);
    sites.take(readout);
    readout.byPid.forEach(this::take);
  }

  private void take(int pid, Readout.Seen seen) {
    Subject subject = byPid.get(pid);
    Tallies window =
        subject == null
            ? null
            : subject.take(seen, output, !lacks.contains(CodeLack.PY_SPY), askedNanos);
    if (subject == null || window == null) {
      return;
    }
    if (askedNanos < subject.singledOutUntilNanos) {
      subject.history = Objects.requireNonNullElseGet(subject.history, ProfileHistory::new);
      subject.history.add(window, askedNanos);
      total.add(window, 1);
    } else {
      subject.history = null;
      rest.add(window, askedNanos);
      List<Subject> others =
          subjects.values().stream()
              .filter(other -> askedNanos >= other.singledOutUntilNanos)
              .toList();
      total.add(
          window,
          (double) others.size()
              / Math.max(1, others.stream().filter(other -> other.periodMicros > 0).count()));
    }
  }

  /** A rank that was killed stays where it was, so that the report of a hung job still shows it. */
  private List<StackGroup> groups(List<RankSample> ranks, long nowNanos) {
    for (RankSample rank : ranks) {
      Subject subject = subjects.getOrDefault(rank.getRank(), new Subject(rank.getRank()));
      switch (rank.getPhase()) {
        case RUNNING, IN_FINALIZE ->
            lastSeen.put(
                rank.getRank(),
                Whereabouts.of(rank, subject, sites.placeOf(rank.getRank()), nowNanos));
        case FINALIZED, EXITED -> lastSeen.remove(rank.getRank());
        default -> {}
      }
    }
    return StackGroups.reduce(List.copyOf(lastSeen.values()));
  }

  private List<CodeShare> functions() {
    return total.functions.entrySet().stream()
        .filter(entry -> entry.getKey().thread() == 0 && entry.getValue().ownNanos > 0)
        .sorted(Comparator.comparingDouble(entry -> -entry.getValue().ownNanos))
        .limit(MOST_FUNCTIONS)
        .map(
            entry ->
                CodePlaces.share(
                    entry.getValue().in(entry.getKey().function()),
                    entry.getValue().activity(),
                    total.share(entry.getValue().ownNanos),
                    null,
                    null))
        .toList();
  }

  private List<RankProfile> profiles() {
    var profiles = new ArrayList<RankProfile>();
    for (Subject subject : subjects.values()) {
      subject.history = askedNanos < subject.singledOutUntilNanos ? subject.history : null;
      if (subject.history != null) {
        profiles.add(subject.history.profile(subject.rank, 1, rest));
      }
    }
    if (profiles.size() < subjects.size()) {
      profiles.add(rest.profile(null, subjects.size() - profiles.size(), rest));
    }
    return profiles;
  }
}

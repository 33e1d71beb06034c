package org.laggard.analysis.detect.io;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;

/** Hands each subject to the judge of its kind of I/O, and reports the costlier of the two. */
final class SlowIoJudge extends Judge {
  private final MpiIoJudge mpiIo;
  private final OrdinaryIoJudge ordinary;

  SlowIoJudge(Moment moment, Votes votes, SlowIoMemory memory) {
    super(moment, votes);
    List<Measured<FileSignal>> nodes = moment.measured(FindingKind.SLOW_IO, FileSignal.class);
    mpiIo = new MpiIoJudge(moment, votes, memory, nodes);
    ordinary = new OrdinaryIoJudge(moment, votes, memory.getOrdinary(), nodes);
  }

  @Override
  protected void vote() {
    mpiIo.vote();
    ordinary.vote();
  }

  @Override
  protected Ruling rule(String subject, double lastingSeconds) {
    return ordinary.judges(subject)
        ? ordinary.rule(subject, lastingSeconds)
        : mpiIo.rule(subject, lastingSeconds);
  }

  @Override
  protected Optional<Suspicion> describe(List<String> subjects) {
    return subjects.stream()
        .max(Comparator.comparingDouble(votes::coreHoursLost))
        .filter(ordinary::judges)
        .flatMap(subject -> ordinary.describe(List.of(subject)))
        .or(() -> mpiIo.describe(subjects.stream().filter(one -> !ordinary.judges(one)).toList()));
  }

  @Override
  protected List<Lesson> lessons() {
    return Stream.concat(mpiIo.lessons().stream(), ordinary.lessons().stream()).toList();
  }
}

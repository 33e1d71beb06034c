package org.laggard.agent.run;

import java.time.Duration;
import java.util.List;
import org.laggard.agent.files.RankFile;
import org.laggard.schemas.Team;

/** Whom a rank has lately worked with: teams by their keys, and partners by their ranks. */
record Ties(List<Integer> teams, List<Integer> partners) {
  /** Nothing says that such a rank is apart from any other. */
  static final Ties WHOLE_JOB = new Ties(List.of(0), List.of());

  /** Counted back from its latest tie, so that a long step or a hang loosens none. */
  private static final long LATELY_NANOS = Duration.ofSeconds(5).toNanos();

  static Ties of(RankFile file) {
    long sinceNanos = Math.max(1, file.latestTieNanos() - LATELY_NANOS);
    List<Integer> teams = file.teamsUsedSince(sinceNanos).stream().map(Team::getKey).toList();
    List<Integer> partners = file.partnersSince(sinceNanos);
    return teams.contains(0) || (teams.isEmpty() && partners.isEmpty())
        ? WHOLE_JOB
        : new Ties(teams, partners);
  }
}

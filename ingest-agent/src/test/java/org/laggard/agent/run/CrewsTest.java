package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Crew;
import org.laggard.schemas.RankSample;

class CrewsTest {
  private final List<RankSample> ranks = new ArrayList<>();
  private final Map<Integer, Ties> ties = new HashMap<>();

  @Test
  void rowsAndColumnsMakeOneCrew() {
    add(List.of(1, 11), List.of());
    add(List.of(1, 12), List.of());
    add(List.of(2, 11), List.of());
    add(List.of(2, 12), List.of());

    assertThat(Crews.assign(ranks, ties))
        .containsExactly(new Crew(List.of(1, 2, 11, 12), List.of()));
  }

  @Test
  void messagesJoinOnlyRanksThatHaveNoCollectives() {
    add(List.of(1), List.of(1, 2));
    add(List.of(1), List.of(0));
    add(List.of(), List.of(0));
    add(List.of(), List.of(4));
    add(List.of(), List.of(3));

    List<Crew> crews = Crews.assign(ranks, ties);

    assertThat(ranks).extracting(RankSample::getCrew).containsExactly(0, 0, 1, 2, 2);
    assertThat(crews)
        .extracting(Crew::getPartners)
        .containsExactly(List.of(2), List.of(0), List.of());
  }

  @Test
  void ranksDealtRoundTheNodesMakeOneCrewWithAFewPartners() {
    for (int rank = 0; rank < 128; rank++) {
      add(List.of(), List.of(1000 + rank, 2000 + rank));
    }

    assertThat(Crews.assign(ranks, ties))
        .extracting(Crew::getPartners)
        .containsExactly(List.of(1000, 1001, 1002, 1003, 2124, 2125, 2126, 2127));
  }

  private void add(List<Integer> teams, List<Integer> partners) {
    var rank = new RankSample();
    rank.setRank(ranks.size());
    ranks.add(rank);
    ties.put(rank.getRank(), new Ties(teams, partners));
  }
}

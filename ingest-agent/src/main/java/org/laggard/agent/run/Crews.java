package org.laggard.agent.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.laggard.schemas.Crew;
import org.laggard.schemas.Linked;
import org.laggard.schemas.RankSample;

/** Sorts a node's ranks into those that work together. */
final class Crews {
  /** Enough of each kind of tie to join a crew with the rest of its team. */
  private static final int MOST_TIES = 8;

  private final List<Ties> ties;
  private final Map<Integer, Integer> placeByNumber = new HashMap<>();
  private final Linked places;

  private Crews(List<RankSample> ranks, Map<Integer, Ties> tiesByNumber) {
    ties =
        ranks.stream()
            .map(rank -> tiesByNumber.getOrDefault(rank.getRank(), Ties.WHOLE_JOB))
            .toList();
    ranks.forEach(rank -> placeByNumber.put(rank.getRank(), placeByNumber.size()));
    places = new Linked(ranks.size());
  }

  /** Gives each rank its index into the list that is returned. */
  static List<Crew> assign(List<RankSample> ranks, Map<Integer, Ties> tiesByNumber) {
    if (tiesByNumber.values().stream().allMatch(Ties.WHOLE_JOB::equals)) {
      return List.of();
    }
    var sorter = new Crews(ranks, tiesByNumber);
    sorter.link();
    Map<Integer, List<Integer>> byFirst = new LinkedHashMap<>();
    for (int place = 0; place < ranks.size(); place++) {
      byFirst.computeIfAbsent(sorter.places.first(place), first -> new ArrayList<>()).add(place);
    }
    var crews = new ArrayList<Crew>();
    for (List<Integer> members : byFirst.values()) {
      members.forEach(place -> ranks.get(place).setCrew(crews.size()));
      crews.add(sorter.crew(members));
    }
    return crews;
  }

  /** Ranks without collectives whose partners are elsewhere may well be joined there. */
  private void link() {
    Map<Integer, Integer> placeByTeam = new HashMap<>();
    int firstWithPartnerElsewhere = -1;
    for (int place = 0; place < ties.size(); place++) {
      Ties own = ties.get(place);
      for (int team : own.teams()) {
        places.link(place, placeByTeam.merge(team, place, Math::min));
      }
      for (int partner : own.teams().isEmpty() ? own.partners() : List.<Integer>of()) {
        Integer other = placeByNumber.get(partner);
        if (other == null) {
          firstWithPartnerElsewhere =
              firstWithPartnerElsewhere < 0 ? place : firstWithPartnerElsewhere;
          places.link(place, firstWithPartnerElsewhere);
        } else if (ties.get(other).teams().isEmpty()) {
          places.link(place, other);
        }
      }
    }
  }

  private Crew crew(List<Integer> members) {
    return new Crew(
        lowest(members.stream().flatMap(place -> ties.get(place).teams().stream())),
        lowestAndHighest(
            members.stream()
                .flatMap(place -> ties.get(place).partners().stream())
                .filter(partner -> !isIn(partner, members.get(0)))
                .distinct()
                .sorted()
                .toList()));
  }

  private boolean isIn(int rank, int firstPlace) {
    Integer place = placeByNumber.get(rank);
    return place != null && places.first(place) == firstPlace;
  }

  /** The lowest, so that every node of a team picks the same. */
  private static List<Integer> lowest(Stream<Integer> keys) {
    return keys.distinct().sorted().limit(MOST_TIES).toList();
  }

  /** The parts of a job have their ranks in blocks, so another part's are at either end. */
  private static List<Integer> lowestAndHighest(List<Integer> sorted) {
    var ends = new ArrayList<>(sorted);
    if (ends.size() > MOST_TIES) {
      ends.subList(MOST_TIES / 2, ends.size() - MOST_TIES / 2).clear();
    }
    return ends;
  }
}

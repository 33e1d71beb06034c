package org.laggard.analysis.peers;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.analysis.model.Medians;
import org.laggard.analysis.peers.Track.Step;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Crew;
import org.laggard.schemas.Linked;
import org.laggard.schemas.RankSeconds;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeTracks;
import org.laggard.schemas.state.TrackedRanks;

/**
 * Who works with whom in a run, and what they have done up to the latest second that all have told
 * of.
 */
public final class Company {
  /** Those that have anybody to wait for. */
  public final List<Member> members = new ArrayList<>();

  public final double knownUntil;

  private final List<Crew> crews = new ArrayList<>();
  private final List<List<Track>> tracksByCrew = new ArrayList<>();

  public Company(List<NodeDigest> nodes, boolean ending) {
    double earliest = Double.POSITIVE_INFINITY;
    double latest = 0;
    for (NodeDigest node : nodes) {
      NodeTracks tracks = node.getSignals().getTracks();
      if (tracks != null) {
        double ended = add(node, tracks);
        earliest = node.getLast() ? earliest : Math.min(earliest, ended);
        latest = Math.max(latest, ended);
      }
    }
    knownUntil = Math.min(earliest, latest);
    var teams = new Linked(crews.size());
    var circles = new Linked(crews.size());
    linkByCollectives(teams, circles);
    linkByMessages(teams, circles);
    Map<Integer, Group> teamGroups = groups(teams);
    Map<Integer, Group> circleGroups = teamGroups.size() == 1 ? teamGroups : groups(circles);
    for (int crew = 0; crew < crews.size(); crew++) {
      Group team = requireNonNull(teamGroups.get(teams.first(crew)));
      Group circle = requireNonNull(circleGroups.get(circles.first(crew)));
      for (Track track : circle.tracks.size() > 1 ? tracksByCrew.get(crew) : List.<Track>of()) {
        List<Step> steps = track.steps(knownUntil, ending);
        steps.removeIf(step -> !circle.sees(track, step.time()));
        members.add(new Member(track, team, circle, isCollective(crew), steps));
      }
    }
  }

  /**
   * The typical rank's work for each operation in so many latest seconds, over what it was before.
   */
  public double costGrowth(double seconds) {
    var lately = new Stretch(knownUntil - seconds, knownUntil);
    var before = new Stretch(0, lately.from());
    return Medians.lower(
        members.stream()
            .map(Member::track)
            .filter(track -> track.operationsPerSecond(before) > 0)
            .mapToDouble(track -> track.cost(lately) / track.cost(before))
            .toArray());
  }

  /** Returns when the node's last second ended. */
  private double add(NodeDigest node, NodeTracks tracks) {
    RankSeconds seconds = tracks.getSeconds();
    double[] edges = new double[seconds.getMillis().size() + 1];
    edges[edges.length - 1] = seconds.getEndedNanos() / 1e9 + node.getClockOffsetMillis() / 1e3;
    for (int i = edges.length - 2; i >= 0; i--) {
      edges[i] = edges[i + 1] - seconds.getMillis().get(i) / 1e3;
    }
    byte[] cells = new byte[seconds.getCells().remaining()];
    seconds.getCells().duplicate().get(cells);
    int firstCrew = crews.size();
    crews.addAll(tracks.getCrews());
    tracks.getCrews().forEach(crew -> tracksByCrew.add(new ArrayList<>()));
    for (int i = 0; i < tracks.getTracks().size(); i++) {
      TrackedRanks tracked = tracks.getTracks().get(i);
      tracksByCrew
          .get(firstCrew + tracked.getCrew())
          .add(new Track(node, tracked, edges, cells, i * Cells.BYTES));
    }
    return edges[edges.length - 1];
  }

  private void linkByCollectives(Linked teams, Linked circles) {
    Map<Integer, Integer> crewByKey = new HashMap<>();
    for (int crew = 0; crew < crews.size(); crew++) {
      for (int key : crews.get(crew).getTeams()) {
        int first = crewByKey.merge(key, crew, Math::min);
        teams.link(crew, first);
        circles.link(crew, first);
      }
    }
  }

  private void linkByMessages(Linked teams, Linked circles) {
    record Home(int crew, int lastRank) {}
    var homes = new TreeMap<Integer, Home>();
    for (int crew = 0; crew < crews.size(); crew++) {
      for (Track track : tracksByCrew.get(crew)) {
        List<Integer> bounds = track.tracked.getRankRanges();
        for (int i = 0; i + 1 < bounds.size(); i += 2) {
          homes.put(bounds.get(i), new Home(crew, bounds.get(i + 1)));
        }
      }
    }
    for (int crew = 0; crew < crews.size(); crew++) {
      for (int partner : crews.get(crew).getPartners()) {
        Map.Entry<Integer, Home> home = homes.floorEntry(partner);
        if (home != null && partner <= home.getValue().lastRank()) {
          int other = home.getValue().crew();
          circles.link(crew, other);
          if (!isCollective(crew) && !isCollective(other)) {
            teams.link(crew, other);
          }
        }
      }
    }
  }

  private boolean isCollective(int crew) {
    return !crews.get(crew).getTeams().isEmpty();
  }

  private Map<Integer, Group> groups(Linked linked) {
    Map<Integer, List<Track>> tracks = new HashMap<>();
    for (int crew = 0; crew < crews.size(); crew++) {
      tracks
          .computeIfAbsent(linked.first(crew), first -> new ArrayList<>())
          .addAll(tracksByCrew.get(crew));
    }
    Map<Integer, Group> groups = new HashMap<>();
    tracks.forEach((first, those) -> groups.put(first, new Group(those)));
    return groups;
  }
}

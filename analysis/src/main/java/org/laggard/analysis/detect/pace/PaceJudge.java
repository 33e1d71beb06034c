package org.laggard.analysis.detect.pace;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.PaceMeter;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.Pace;

/** Follows the ranks that stand out, span by span, for the two detectors that judge pace. */
public abstract class PaceJudge extends Judge {
  /** The share of the time by which a culprit must be busier than its peers. */
  protected static final double LEAST_EXCESS = 0.05;

  /** From this many ranks on, one of them standing out by chance is to be expected. */
  protected static final int MANY_RANKS = 32;

  private static final double MEAN_SECONDS = 10;
  private static final int MOST_EPISODES = 2048;

  protected final Peers peers;
  private final Map<String, PaceEpisode> episodes;

  protected PaceJudge(Moment moment, Votes votes, Map<String, PaceEpisode> episodes) {
    super(moment, votes);
    this.peers = new Peers(moment.nodes);
    this.episodes = episodes;
  }

  /** Whether this span counts against the rank. {@code first} holds its past. */
  protected abstract boolean standsOut(
      Pace pace, Pace first, double peerPastBusy, double peerGrowth);

  /** Whether the episode as a whole bears out its votes on so many spans. */
  protected abstract boolean isBorneOut(PaceEpisode episode, int spans);

  protected abstract Suspicion blame(PaceEpisode worst, Culprits culprits, double coreHoursLost);

  /** Casts a vote for each new span. */
  @Override
  protected final void vote() {
    episodes.keySet().removeIf(key -> votes.count(key) == 0);
    Set<String> listed = new HashSet<>();
    Set<String> hosts = new HashSet<>();
    for (NodeDigest node : moment.nodes) {
      if (node.getSignals().getRunning() > 0) {
        hosts.add(node.getHost());
      }
      for (Pace pace : node.getSignals().getPaces()) {
        String key = node.getHost() + "/" + pace.getProgram() + "/" + pace.getRank();
        PaceEpisode episode = episodes.get(key);
        if (episode == null && episodes.size() < MOST_EPISODES && begins(pace)) {
          episode = begin(node, pace);
          episodes.put(key, episode);
        }
        if (episode != null) {
          listed.add(key);
          follow(key, episode, node, pace);
        }
      }
    }
    votes
        .subjects(key -> !listed.contains(key) && hosts.contains(episode(key).getHost()))
        .forEach(votes::miss);
  }

  @Override
  protected final Ruling rule(String key, double lastingSeconds) {
    if (votes.haveLasted(key, lastingSeconds) && isBorneOut(episode(key), votes.count(key))) {
      return Ruling.CONFIRM;
    }
    // By then its frozen past is out of date.
    return votes.haveLasted(key, 2 * lastingSeconds) ? Ruling.DISMISS : Ruling.WAIT;
  }

  @Override
  protected final Optional<Suspicion> describe(List<String> keys) {
    List<PaceEpisode> worstFirst =
        keys.stream()
            .map(this::episode)
            .sorted(
                Comparator.comparing((PaceEpisode episode) -> -Math.round(10 * episode.getBusy()))
                    .thenComparing(episode -> episode.getFirst().getRank())
                    .thenComparing(PaceEpisode::getHost))
            .toList();
    // The job waits for all of them at once, so their costs do not add up.
    double lost = keys.stream().mapToDouble(votes::coreHoursLost).max().orElse(0);
    return worstFirst.stream().findFirst().map(worst -> blame(worst, culprits(worstFirst), lost));
  }

  /** What is left of a ratio once the extra wait for a core is taken out of it. */
  protected static double netOfDelay(double ratio, double delayed, double usualDelayed) {
    return ratio * Math.min(1, (1 - delayed) / Math.max(0.01, 1 - usualDelayed));
  }

  /** One span is noisier than an episode, so it has only part of the way to go. */
  protected static double forOneSpan(double ratio) {
    return 1 + 0.6 * (ratio - 1);
  }

  protected static double cost(PaceEpisode episode) {
    return episode.getBusy() / episode.getOperationsPerSecond();
  }

  private PaceEpisode episode(String key) {
    return Objects.requireNonNull(episodes.get(key));
  }

  private boolean begins(Pace pace) {
    return peers.ranks > 1 && standsOut(pace, pace, peers.of(pace).pastBusy(), peers.growth);
  }

  private PaceEpisode begin(NodeDigest node, Pace pace) {
    var episode = new PaceEpisode();
    episode.setHost(node.getHost());
    episode.setFirst(pace);
    episode.setEndedNanos(pace.getEndedNanos() - (long) (pace.getSeconds() * 1e9));
    episode.setPeerPastBusy(peers.of(pace).pastBusy());
    episode.setPeerCostAtRest(peers.pastCostWithout(pace));
    return episode;
  }

  private void follow(String key, PaceEpisode episode, NodeDigest node, Pace pace) {
    double sinceVote = (pace.getEndedNanos() - episode.getEndedNanos()) / 1e9;
    if (sinceVote < pace.getSeconds() / 2) {
      return;
    }
    episode.setEndedNanos(pace.getEndedNanos());
    double seconds = Math.min(sinceVote, 2 * pace.getSeconds());
    double peerGrowth = peerGrowth(episode, pace);
    boolean open = votes.isOpen(key);
    boolean hit =
        !(open && havePeersCaughtUp(episode, pace))
            && standsOut(pace, episode.getFirst(), episode.getPeerPastBusy(), peerGrowth);
    if (hit || !open) {
      average(episode, pace, peerGrowth, seconds);
    }
    if (!open) {
      // Settled as the finding opens, as a change of severity restarts its alert.
      episode.setSevere(episode.getBusy() >= 1.5 * episode.getPeerBusy());
    }
    if (hit) {
      episode.setHot(episode.getHot() || isHot(node));
      votes.hit(key, seconds, lostCoreHours(episode, pace, seconds));
    } else {
      votes.miss(key);
    }
  }

  /** Some processors touch their limit under any full load, so most other hosts must not. */
  private boolean isHot(NodeDigest node) {
    return node.getSignals().getThermalThrottles() > 0
        && 2 * (moment.sum(other -> other.getThermalThrottles() > 0 ? 1 : 0) - 1)
            < Math.max(1, moment.nodes.size() - 1);
  }

  /** Where peers waited for a culprit, the end of their waiting is surer than its noisy cost. */
  private boolean havePeersCaughtUp(PaceEpisode episode, Pace pace) {
    return episode.getBusy() - episode.getPeerBusy() >= 2 * LEAST_EXCESS
        && pace.getBusy() - peers.of(pace).busy() < LEAST_EXCESS;
  }

  /** The peers' pasts move on while this rank's is frozen, so their growth counts from then too. */
  private double peerGrowth(PaceEpisode episode, Pace pace) {
    double pastCost = peers.pastCostWithout(pace);
    boolean known = episode.getPeerCostAtRest() > 0 && pastCost > 0;
    return peers.growth * (known ? pastCost / episode.getPeerCostAtRest() : 1);
  }

  private void average(PaceEpisode episode, Pace pace, double peerGrowth, double seconds) {
    // The first span is only partly slow, so it counts for less.
    double counted = episode.getWeight() == 0 ? seconds / 4 : seconds;
    episode.setWeight(Math.min(Math.max(MEAN_SECONDS, 3 * seconds), episode.getWeight() + counted));
    double weight = counted / episode.getWeight();
    Peers.Norm norm = peers.of(pace);
    double rate = pace.getCost() > 0 ? pace.getBusy() / pace.getCost() : 0;
    episode.setBusy(Votes.blend(episode.getBusy(), pace.getBusy(), weight));
    episode.setDelayed(Votes.blend(episode.getDelayed(), pace.getDelayed(), weight));
    episode.setOperationsPerSecond(Votes.blend(episode.getOperationsPerSecond(), rate, weight));
    episode.setPeerBusy(Votes.blend(episode.getPeerBusy(), norm.busy(), weight));
    episode.setPeerDelayed(Votes.blend(episode.getPeerDelayed(), norm.delayed(), weight));
    episode.setPeerGrowth(Votes.blend(episode.getPeerGrowth(), peerGrowth, weight));
  }

  /** The peers' wait, or where nobody waits, the work that the rank itself fails to do. */
  private double lostCoreHours(PaceEpisode episode, Pace pace, double seconds) {
    double ownPart = (double) pace.getRanks() / peers.ranks;
    double waited = (pace.getBusy() - peers.of(pace).busy()) * (1 - ownPart);
    double usualPart = Math.min(1, episode.getFirst().getPastCost() / pace.getCost());
    double undone = usualPart > 0 ? pace.getBusy() * (1 - usualPart) * ownPart : 0;
    return moment.coreHours(seconds * Math.max(waited, undone));
  }

  private Culprits culprits(List<PaceEpisode> open) {
    var culprits = new Culprits();
    for (PaceEpisode episode : open) {
      int rank = episode.getFirst().getRank();
      if (rank != PaceMeter.REST_OF_NODE) {
        culprits.add(episode.getHost(), rank);
      } else {
        moment.view.nodes().stream()
            .filter(node -> node.getHost().equals(episode.getHost()))
            .forEach(node -> culprits.add(node.getHost(), Culprits.ranksOf(node)));
      }
    }
    return culprits;
  }
}

package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.laggard.agent.FakeRank;
import org.laggard.agent.code.CodeWatch;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.node.ProcessFacts;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;

/** What must hold whatever a rank's file contains. Property tests and the fuzzer both check it. */
final class AnyRankFile {
  private static final RankFile FILE = new RankFile();

  private AnyRankFile() {}

  /** Throws {@link MalformedFileException} if the file is refused, which is always allowed. */
  static RunSample givesASoundRecord(byte[] content) throws IOException, MalformedFileException {
    RankFile.Source source =
        into -> {
          if (into.hasRemaining() && into.limit() > content.length) {
            throw new MalformedFileException("it is cut short");
          } else if (into.hasRemaining()) {
            into.put(content, into.position(), into.remaining());
          }
        };
    FILE.load(source);
    RunSample run = twiceAsOneRun(FILE.loadFacts(source));

    RankSample rank = run.getRanks().get(0);
    assertThat(rank.getMpiNanos()).isBetween(0L, rank.getElapsedNanos());
    assertThat(rank.getPollingNanos()).isBetween(0L, rank.getMpiNanos());
    assertThat(List.of(rank.getCalls(), rank.getSentBytes(), rank.getFailedPolls()))
        .allMatch(n -> n >= 0);
    assertThat(rank.getCores()).isBetween(1, 64);
    assertThat(run.getCalls())
        .allMatch(
            call -> call.getCall().matches("\\w*") && call.getCount() > 0 && call.getBytes() >= 0);
    assertThat(run.getTransfers()).allMatch(row -> row.getSizeClass() < 64 && row.getNanos() >= 0);
    assertThat(Codec.encode(new Sample("", "", 0L, 0L, 0L, 0L, 0L, 0, run)))
        .hasSizeLessThan(500_000);
    return run;
  }

  /** Twice, so that sums can overflow. */
  private static RunSample twiceAsOneRun(Map<String, String> facts) {
    var description = new Description();
    description.addRank(facts, FILE.family());
    var tables = new CallTables();
    RankSample alive = RankSamples.of(FILE, true, 100 * FakeRank.SECOND, new RankSample());
    RankSample gone = RankSamples.of(FILE, false, 101 * FakeRank.SECOND, alive);
    for (RankSample rank : List.of(alive, gone)) {
      rank.setCalls(tables.add(FILE));
      rank.setCores(Cores.declaredIn(facts).of(ProcessFacts.UNKNOWN, 64));
    }
    var run = new RunSample();
    run.setPaths(List.of());
    tables.writeTo(run);
    run.setIdentity(description.identity("id", 0, null));
    run.setSoftware(description.software());
    run.setRanks(RankSamples.oneForEachRank(List.of(alive, gone)));
    run.setCrews(Crews.assign(run.getRanks(), Map.of(alive.getRank(), Ties.of(FILE))));
    var code = new CodeWatch(0);
    code.sites.add(FILE, RankSamples.mainThread(FILE).site());
    run.setCode(code.describe(run.getRanks(), 101 * FakeRank.SECOND));
    run.setNeighbours(List.of());
    run.setNode(NodeFacts.newBuilder().setCores(64).build());
    return run;
  }
}

package org.laggard.analysis.code;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.CodeShare;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FunctionUse;
import org.laggard.schemas.NodeCode;
import org.laggard.schemas.RankProfile;
import org.laggard.schemas.Severity;
import org.laggard.schemas.state.NodeDigest;

class DifferenceTest {
  private static final int PLENTY = 400;

  @Test
  void theFunctionThatOnlyTheCulpritRunsComesBeforeItsHelperAndItsCaller() {
    List<CodeShare> code =
        difference(
            profile(1, PLENTY, use("helper", 0.95, 0), use("extra", 0.6, 1), use("main", 0.98, 2)),
            profile(null, PLENTY, use("helper", 0.33, 0), use("main", 0.35, 1)));

    assertThat(code).extracting(CodeShare::getFunction).containsExactly("extra", "helper", "main");
    assertThat(code.get(0).getPeerShare()).isZero();
    assertThat(code.get(0).getPeerShareAtMost()).isNull();
  }

  @Test
  void moreOfTheCommonWorkNamesTheInnermostFunction() {
    List<CodeShare> code =
        difference(
            profile(1, PLENTY, use("main", 0.98, 1), use("forces", 0.9, 0), use("rare", 0.03, 0)),
            profile(null, PLENTY, use("main", 0.5, 1), use("forces", 0.45, 0)));

    assertThat(code).extracting(CodeShare::getFunction).containsExactly("forces", "main");
  }

  @Test
  void aDifferenceThatChanceExplainsIsNotNamed() {
    assertThat(
            difference(
                profile(1, 12, use("forces", 0.7, 0)), profile(null, 12, use("forces", 0.4, 0))))
        .isEmpty();
  }

  @Test
  void nothingIsNamedWhileTheOthersAreUnseen() {
    assertThat(difference(profile(1, PLENTY, use("forces", 0.9, 0)), profile(null, 0))).isEmpty();
  }

  @Test
  void aFunctionThatTheOthersMayJustHaveLeftOutIsNotNamed() {
    assertThat(difference(profile(1, PLENTY, use("transform", 0.08, 0)), fullProfile(0.06)))
        .isEmpty();
  }

  @Test
  void whatTheOthersLeftOutIsBoundedByTheLightestThatTheyListed() {
    Location location = locate(profile(1, PLENTY, use("extra", 0.4, 0)), fullProfile(0.06));

    assertThat(location.summary())
        .endsWith("40% of its time in extra (app.c:1), where the others spend at most 6.0%.");
  }

  private static List<CodeShare> difference(RankProfile... profiles) {
    return locate(profiles).code();
  }

  /** Rank 1 of four is blamed. */
  private static Location locate(RankProfile... profiles) {
    var node = new NodeDigest();
    node.setHost("n1");
    node.setRankRanges(List.of(0, 3));
    node.setCode(NodeCode.newBuilder().setProfiles(List.of(profiles)).build());
    var suspicion =
        new Suspicion(
            FindingKind.IMBALANCE,
            Severity.WARNING,
            List.of("n1"),
            List.of(1),
            "",
            List.of(),
            "",
            null);
    return Location.of(suspicion, List.of(node), List.of());
  }

  private static RankProfile fullProfile(double lightest) {
    return profile(
        null,
        PLENTY,
        IntStream.range(0, CodePlaces.MOST_IN_A_PROFILE)
            .mapToObj(i -> use("common" + i, lightest + 0.01 * i, 0))
            .toArray(FunctionUse[]::new));
  }

  private static RankProfile profile(Integer rank, int samples, FunctionUse... uses) {
    return new RankProfile(rank, rank == null ? 3 : 1, samples, samples, List.of(uses));
  }

  private static FunctionUse use(String function, double share, float depth) {
    return new FunctionUse(
        new CodePlace(function, "app.c", 1, "app", null),
        Activity.COMPUTING,
        (float) share,
        (float) share,
        null,
        depth);
  }
}

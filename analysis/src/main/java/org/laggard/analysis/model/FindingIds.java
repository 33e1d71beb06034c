package org.laggard.analysis.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.HexFormat;
import java.util.TreeSet;
import java.util.UUID;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.codec.RecordJson;

/** Ids that a replay makes again: no time goes into them. */
public final class FindingIds {
  private FindingIds() {}

  /** The scope is a run's id, or whatever else the finding is about. */
  public static String of(
      String scope, FindingKind kind, Collection<String> hosts, Collection<Integer> ranks) {
    String culprits = scope + "\n" + new TreeSet<>(hosts) + new TreeSet<>(ranks);
    long hash = UUID.nameUUIDFromBytes(culprits.getBytes(UTF_8)).getLeastSignificantBits();
    return RecordJson.name(kind) + "-" + HexFormat.of().toHexDigits(hash);
  }
}

package org.laggard.schemas;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Sets of {@link FindingKind}. */
public final class FindingKinds {
  /** Those that a watched cluster can have. */
  public static final Set<FindingKind> LIVE =
      Collections.unmodifiableSet(
          EnumSet.complementOf(EnumSet.of(FindingKind.UNKNOWN, FindingKind.FAILED_RUN)));

  private FindingKinds() {}
}

package org.laggard.explain.model;

import java.util.stream.Stream;

/** What one run of another tool printed, as numbers with known units and no judgement. */
public sealed interface Measurements permits Benchmark, LaunchLog, Profile, RankTimes {
  /** By which a repeat is known, whole or in part. */
  Stream<?> facts();
}

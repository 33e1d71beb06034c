package org.laggard.explain.model;

/** What one run of another tool printed, as numbers with known units and no judgement. */
public sealed interface Measurements permits Benchmark, LaunchLog, Profile, RankTimes {}

package org.laggard.analysis.model;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A site's thresholds, with overrides by partition and by application. */
public final class Settings implements Serializable {
  private static final long serialVersionUID = 1;

  private final Thresholds site;
  private final Map<String, Map<String, Double>> byPartition;
  private final Map<String, Map<String, Double>> byApplication;

  public Settings(
      Thresholds site,
      Map<String, Map<String, Double>> byPartition,
      Map<String, Map<String, Double>> byApplication) {
    this.site = site;
    this.byPartition = byPartition;
    this.byApplication = byApplication;
  }

  public static Settings defaults() {
    return new Settings(Thresholds.defaults(), Map.of(), Map.of());
  }

  /** An application's override wins over its partition's, and both over the site's value. */
  public Thresholds forJob(@Nullable String partition, @Nullable String application) {
    return site.with(overrides(byPartition, partition)).with(overrides(byApplication, application));
  }

  private static Map<String, Double> overrides(
      Map<String, Map<String, Double>> byName, @Nullable String name) {
    return name == null ? Map.of() : byName.getOrDefault(name, Map.of());
  }
}

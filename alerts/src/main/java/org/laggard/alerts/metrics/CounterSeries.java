package org.laggard.alerts.metrics;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ledger's counters. {@code increase()} cannot see the value that a series is born with, which
 * for a short job is all there is, so a scraper that has been here before is first shown a new
 * series as zero.
 */
final class CounterSeries {
  private static final int MAX_SCRAPERS = 1000;

  private final Map<String, Long> newestShown = new HashMap<>();

  List<MetricFamilySamples> collect(List<Readings.Series> counters, String scraper) {
    long shown = remember(scraper, counters.isEmpty() ? 0 : counters.get(counters.size() - 1).id());
    Map<Family, List<Sample>> families = new LinkedHashMap<>();
    for (Readings.Series series : counters) {
      families
          .computeIfAbsent(Family.of(series.counter()), unused -> new ArrayList<>())
          .add(
              new Sample(
                  series.counter().seriesName(),
                  series.counter().labelNames(),
                  series.labelValues(),
                  series.id() > shown ? 0 : series.value()));
    }
    List<MetricFamilySamples> all = new ArrayList<>();
    families.forEach(
        (family, samples) ->
            all.add(new MetricFamilySamples(family.name(), family.type(), family.help(), samples)));
    return all;
  }

  /** Returns the newest series that this scraper may be shown in full. */
  private synchronized long remember(String scraper, long newest) {
    if (newestShown.size() >= MAX_SCRAPERS) {
      newestShown.clear();
    }
    long shown = newestShown.getOrDefault(scraper, newest);
    newestShown.put(scraper, Math.max(shown, newest));
    return shown;
  }
}

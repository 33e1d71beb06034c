package org.laggard.server.ledger;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.laggard.alerts.metrics.Counter;

/** What one transaction adds to the counters, gathered so that each row is written once. */
final class Counters {
  static final String SEPARATOR = "\t";

  private record Key(Counter counter, String labels) {}

  private final Map<Key, Double> added = new LinkedHashMap<>();

  void add(Counter counter, double amount, String... labelValues) {
    added.merge(new Key(counter, String.join(SEPARATOR, labelValues)), amount, Double::sum);
  }

  void flush(Handle sql) {
    PreparedBatch rows =
        sql.prepareBatch(
            """
            INSERT INTO counters (name, labels, value) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET value = value + excluded.value
            """);
    added.forEach((key, amount) -> rows.add(key.counter().seriesName(), key.labels(), amount));
    rows.execute();
  }
}

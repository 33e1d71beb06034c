package org.laggard.alerts.content;

import org.jspecify.annotations.Nullable;

/** Labelled values, leaving out those that are unknown or empty. */
final class Facts {
  private final Table table = new Table().text("").prose("");

  Facts add(String label, @Nullable Object value) {
    if (value != null && !Cell.of(value).text().isBlank()) {
      table.row(label, value);
    }
    return this;
  }

  Table table() {
    return table;
  }
}

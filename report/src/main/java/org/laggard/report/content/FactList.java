package org.laggard.report.content;

import org.jspecify.annotations.Nullable;

/** Labelled values, leaving out those that are unknown or empty. */
final class FactList {
  private final Table table = new Table().text("").prose("");

  FactList add(String label, @Nullable Object value) {
    if (value != null && !Cell.of(value).text().isBlank()) {
      table.row(label, value);
    }
    return this;
  }

  Table table() {
    return table;
  }
}

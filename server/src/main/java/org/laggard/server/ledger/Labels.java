package org.laggard.server.ledger;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.LabelText;
import org.laggard.schemas.JobReport;

/**
 * Bounds the label values of the capacity counters. A value, once admitted, stays, and the rest are
 * folded into {@code other}. Half of the places go to whoever comes first; the others are kept for
 * runs of some weight, so that a morning of test programs cannot take them all.
 */
final class Labels {
  static final String OTHER = "other";
  static final int PARTITIONS = 20;
  static final int ACCOUNTS = 100;
  static final int APPLICATIONS = 100;
  static final int COMBINATIONS = 500;

  private static final String NONE = "none";
  private static final double WEIGHTY_CORE_HOURS = 100;
  private static final int MAX_CHARACTERS = 64;

  private final Handle sql;
  private final Map<String, Set<String>> admitted = new HashMap<>();

  /** The label values that a run is counted under. */
  record Group(String partition, String account, String application) {
    String joined() {
      return String.join(Counters.SEPARATOR, partition, account, application);
    }
  }

  Labels(Handle sql) {
    this.sql = sql;
  }

  /** Partitions are the operator's own names, so all their places are open to any run. */
  String admitPartition(JobReport report) {
    return admit("partition", value(report.getIdentity().getPartition()), PARTITIONS, true);
  }

  Group admit(JobReport report) {
    boolean weighty = report.getCoreHours().getUsed() >= WEIGHTY_CORE_HOURS;
    var group =
        new Group(
            admitPartition(report),
            admit("account", value(report.getIdentity().getAccount()), ACCOUNTS, weighty),
            admit("application", value(report.getApplication()), APPLICATIONS, weighty));
    return admit("combination", group.joined(), COMBINATIONS, weighty).equals(OTHER)
        ? new Group(group.partition(), OTHER, OTHER)
        : group;
  }

  /** Admits nothing, for readers. */
  String partitionLabel(@Nullable String partition) {
    return admitted("partition").contains(value(partition)) ? value(partition) : OTHER;
  }

  private String admit(String label, String value, int places, boolean weighty) {
    Set<String> values = admitted(label);
    if (values.size() < (weighty ? places : places / 2) && values.add(value)) {
      sql.execute("INSERT INTO admitted_labels VALUES (?, ?)", label, value);
    }
    return values.contains(value) ? value : OTHER;
  }

  Set<String> admitted(String label) {
    String query = "SELECT value FROM admitted_labels WHERE label = ?";
    return admitted.computeIfAbsent(
        label, unused -> sql.select(query, label).mapTo(String.class).toCollection(HashSet::new));
  }

  private static String value(@Nullable String name) {
    return name == null || name.isEmpty() ? NONE : LabelText.line(name, MAX_CHARACTERS);
  }
}

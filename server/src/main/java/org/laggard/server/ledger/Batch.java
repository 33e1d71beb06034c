package org.laggard.server.ledger;

import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.report.api.NodeChange;
import org.laggard.schemas.Allocation;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.state.NodeDigest;

/** One transaction. Adding a record twice, or an older one after a newer, changes nothing. */
public final class Batch {
  private final Handle sql;
  private final Instant now;
  private final Counters counters = new Counters();
  private final DailyTotals daily = new DailyTotals();
  private final FindingWriter findings;
  private final RunWriter runs;
  private final HostWriter nodes;

  Batch(Handle sql, Instant now, LateRecords late) {
    this.sql = sql;
    this.now = now;
    this.findings = new FindingWriter(sql, counters);
    this.runs = new RunWriter(sql, now, late, findings, daily, counters);
    this.nodes = new HostWriter(sql, daily, counters);
  }

  /** Records for the topics' other readers are passed over. */
  public void add(SpecificRecord record) {
    if (record instanceof RunSnapshot snapshot) {
      runs.add(snapshot);
    } else if (record instanceof NodeDetail detail) {
      runs.add(detail);
    } else if (record instanceof NodeDigest digest) {
      runs.add(digest);
    } else if (record instanceof NodeHeard heard) {
      nodes.add(heard);
    } else if (record instanceof FleetSnapshot fleet) {
      findings.add(fleet);
    }
  }

  public void countRead(String topic, int records) {
    counters.add(Counter.RECORDS, records, topic);
  }

  public void countRejected(Counter.Stage stage) {
    counters.add(Counter.REJECTED_RECORDS, 1, stage.label());
  }

  /** Topics go by id, so that one made anew under an old name is read from its start. */
  public void setNextOffset(String topicId, int partition, long offset) {
    sql.execute("INSERT OR REPLACE INTO offsets VALUES (?, ?, ?)", topicId, partition, offset);
  }

  public Optional<Long> nextOffset(String topicId, int partition) {
    String query = "SELECT next_offset FROM offsets WHERE topic_id = ? AND partition_number = ?";
    return sql.select(query, topicId, partition).mapTo(Long.class).findOne();
  }

  public void setDrained(Collection<String> hosts, String by) {
    Set<String> before = sql.select("SELECT host FROM drained").mapTo(String.class).set();
    Set<String> after = Set.copyOf(hosts);
    for (String host : before) {
      if (!after.contains(host)) {
        sql.execute("DELETE FROM drained WHERE host = ?", host);
        note(host, NodeChange.What.RESUMED, by);
      }
    }
    for (String host : after) {
      if (!before.contains(host)) {
        sql.execute("INSERT INTO drained VALUES (?)", host);
        note(host, NodeChange.What.DRAINED, by);
      }
    }
  }

  public void retire(String host, String by) {
    sql.execute(
        "INSERT OR REPLACE INTO retired SELECT host, heard_at FROM nodes WHERE host = ?", host);
    sql.execute("DELETE FROM nodes WHERE host = ?", host);
    note(host, NodeChange.What.RETIRED, by);
  }

  public void note(String host, NodeChange.What what, String by) {
    sql.execute("INSERT INTO node_changes VALUES (NULL, ?, ?, ?, ?)", host, now, what.name(), by);
  }

  /**
   * Null {@code next} means that there is no more to learn. A run that has ended meanwhile is asked
   * about again.
   */
  public void answer(SlurmQuestion question, @Nullable Instant next) {
    String which = " WHERE run = ? AND due_at = ?";
    if (next == null) {
      sql.execute("DELETE FROM slurm_questions" + which, question.id(), question.dueAt());
    } else {
      sql.execute(
          "UPDATE slurm_questions SET due_at = ?" + which, next, question.id(), question.dueAt());
    }
  }

  /** Puts Slurm's word in the place of what the job's environment said. */
  public void correct(
      String runId,
      @Nullable String account,
      @Nullable String partition,
      @Nullable Allocation allocation) {
    runs.correct(runId, account, partition, allocation);
  }

  /** Ends the runs, and resolves the findings, of which the pipeline has said nothing since. */
  public void closeOrphans(Instant receivedBefore) {
    runs.closeOrphans(receivedBefore);
  }

  void finish() {
    // Shown from the start, so that the first rejected record is an increase.
    for (Counter.Stage stage : Counter.Stage.values()) {
      counters.add(Counter.REJECTED_RECORDS, 0, stage.label());
    }
    counters.flush(sql);
    daily.flush(sql);
  }
}

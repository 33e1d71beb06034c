package org.laggard.server.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.snapshot;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.laggard.server.fixtures.WithLedger;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.LedgerException;

class RecordIntakeTest extends WithLedger {
  private static final TopicPartition RUNS = new TopicPartition(Topics.RUNS, 0);
  private static final String REJECTED = "laggard_rejected_records_total";

  @Test
  void aRecordThatFailsHalfWayIsCountedAndLeavesNothingBehind() throws SQLException {
    commit("a");
    alter("UPDATE cluster SET settings_key = x''");
    JobReport withSecret = finished("secret");
    withSecret.getSoftware().setSettings(Map.of("OMPI_MCA_mca_base_env_list", "HF_TOKEN=hf_1"));

    commit(List.of(finished("b"), withSecret, finished("c")));

    assertThat(runIds(Map.of())).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(sum("mpi_runs_ended_total")).isEqualTo(3);
    assertThat(sum(REJECTED)).isEqualTo(1);
    ledger.write(batch -> assertThat(batch.nextOffset("id", 0)).hasValue(3L));
  }

  @Test
  void noRecordIsBlamedWhenTheDatabaseFails() throws SQLException {
    alter("CREATE TRIGGER refuse BEFORE INSERT ON reports BEGIN SELECT RAISE(ROLLBACK, 'no'); END");

    assertThatThrownBy(() -> commit("a")).isInstanceOf(LedgerException.class).hasMessage("no");

    ledger.write(batch -> assertThat(batch.nextOffset("id", 0)).isEmpty());
    alter("DROP TRIGGER refuse");
    commit("a");
    assertThat(runIds(Map.of())).containsExactly("a");
    assertThat(sum(REJECTED)).isZero();
  }

  private void commit(String runId) {
    commit(List.of(finished(runId)));
  }

  private void commit(List<JobReport> reports) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (JobReport report : reports) {
      records.add(
          new ConsumerRecord<>(
              Topics.RUNS, 0, records.size(), null, Codec.encode(snapshot(1, report))));
    }
    new RecordIntake(ledger, status, Map.of(RUNS, "id"))
        .commit(new ConsumerRecords<>(Map.of(RUNS, records), Map.of()));
  }

  private void alter(String statement) throws SQLException {
    try (var other =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(Ledger.FILE_NAME));
        var sql = other.createStatement()) {
      sql.executeUpdate(statement);
    }
  }
}

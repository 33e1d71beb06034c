package org.laggard.report.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.schemas.CoreHours;

class CapacityCsvTest {
  private static final LocalDate DAY = LocalDate.of(2026, 3, 1);
  private static final Capacity.Usage USAGE =
      new Capacity.Usage(3, new CoreHours(2e7, 1.5e7, 4e6, 1e6, 0.00025, 0.0, 0.0, 0.0), 0.75);

  @Test
  void writesPlainNumbersUnderHeadingsWithUnits() {
    assertThat(CapacityCsv.groups(capacity("wrf")))
        .isEqualTo(
            "application,runs,used_core_hours,useful_core_hours,imbalance_core_hours,"
                + "communication_core_hours,io_core_hours,startup_core_hours,stall_core_hours,"
                + "efficiency,suspended_core_hours\n"
                + "wrf,3,20000000,15000000,4000000,1000000,0,0.00025,0,0.75,0\n");
  }

  @Test
  void namesStayTextInASpreadsheet() throws IOException {
    String csv =
        CapacityCsv.groups(capacity("=1+1", " @SUM(A1)", "a;-2", "say \"hi\", twice", "a\n=b"));

    assertThat(CSVParser.parse(csv, CSVFormat.RFC4180).stream().skip(1).map(row -> row.get(0)))
        .containsExactly("'=1+1", "' @SUM(A1)", "a;'-2", "say \"hi\", twice", "a\\n=b");
  }

  private static Capacity capacity(String... names) {
    return new Capacity(
        DAY,
        DAY,
        CapacityQuery.Group.APPLICATION,
        USAGE,
        new Capacity.Observed(0, 0, null),
        Stream.of(names).map(name -> new Capacity.Group(name, USAGE)).toList(),
        null,
        List.of(),
        null,
        List.of());
  }
}

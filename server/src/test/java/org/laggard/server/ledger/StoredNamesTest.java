package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.laggard.report.content.TimeSpent;
import org.laggard.schemas.FindingKind;

/** What the ledger takes from the schemas, and stores. */
class StoredNamesTest {
  @Test
  void everyReleasedKindOfFindingKeepsItsBit() throws IOException {
    Path released =
        Path.of(
            System.getProperty("laggard.root"),
            "schemas/src/main/resources/org/laggard/schemas/codec/released-schemas.jsonl");
    List<List<String>> kindsByRelease =
        Files.readAllLines(released).stream()
            .map(line -> new Schema.Parser().parse(line))
            .filter(schema -> schema.getName().equals("Finding"))
            .map(finding -> finding.getField("kind").schema().getEnumSymbols())
            .toList();

    assertThat(kindsByRelease).isNotEmpty();
    for (List<String> kinds : kindsByRelease) {
      for (String kind : kinds) {
        assertThat(RunColumns.bit(FindingKind.valueOf(kind)))
            .as("the stored bit of %s; add new kinds at the end of FindingKind", kind)
            .isEqualTo(1L << kinds.indexOf(kind));
      }
    }
    assertThat(FindingKind.values()).hasSizeLessThanOrEqualTo(Long.SIZE);
  }

  @Test
  void everyCauseThatIsStoredIsAlsoShown() {
    assertThat(TimeSpent.values())
        .extracting(part -> part.name().toLowerCase(Locale.ROOT))
        .containsExactlyInAnyOrderElementsOf(Causes.NAMES);
  }
}

package org.laggard.schemas.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Topics outlive an upgrade, so every build must open the records of every release. */
class StoredRecordsTest {
  @Test
  void everyStoredRecordDecodesToItsFields() throws Exception {
    List<JsonNode> all = StoredRecords.all();

    assertThat(all).isNotEmpty();
    for (JsonNode stored : all) {
      String decoded = Codec.decode(stored.get("bytes").binaryValue()).toString();
      assertHolds(StoredRecords.JSON.readTree(decoded), stored.get("fields"), "");
      assertThat(Codec.Released.READERS).containsKey(StoredRecords.fingerprint(stored));
    }
  }

  /** A later schema may have more fields. */
  private static void assertHolds(JsonNode now, JsonNode then, String path) {
    if (then.isObject()) {
      then.properties()
          .forEach(f -> assertHolds(now.path(f.getKey()), f.getValue(), path + "/" + f.getKey()));
    } else if (then.isArray()) {
      assertThat(now.size()).as(path).isEqualTo(then.size());
      for (int i = 0; i < then.size(); i++) {
        assertHolds(now.path(i), then.get(i), path + "/" + i);
      }
    } else {
      assertThat((Object) now).as(path).isEqualTo(then);
    }
  }
}

package org.laggard.schemas.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;

/** Each release's records, one a line: the bytes, and the fields that they must decode to. */
public final class StoredRecords {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final int RECORDS_PER_SCHEMA = 4;
  private static final Path MODULE = Path.of(System.getProperty("laggard.root"), "schemas");
  private static final Path FOLDER = MODULE.resolve("src/test/resources/stored");
  private static final Path BUNDLE =
      MODULE.resolve("src/main/resources/org/laggard/schemas/codec/released-schemas.jsonl");

  private StoredRecords() {}

  /** For {@code bench/bin/store-formats}: stores this build's records under the version given. */
  public static void main(String[] args) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Schema schema : Codec.WIRE_SCHEMAS) {
      for (int n = 1; n <= RECORDS_PER_SCHEMA; n++) {
        SpecificRecord record = RandomRecords.of(schema, n * 0x9E3779B97F4A7C15L);
        var line = JSON.createObjectNode().put("bytes", Codec.encode(record));
        lines.add(line.set("fields", JSON.readTree(record.toString())).toString());
      }
    }
    Files.write(Files.createDirectories(FOLDER).resolve(args[0] + ".jsonl"), lines);
    bundleSchemas();
  }

  static List<JsonNode> all() throws IOException {
    List<JsonNode> stored = new ArrayList<>();
    try (Stream<Path> releases = Files.list(FOLDER)) {
      for (Path release : releases.toList()) {
        for (String line : Files.readAllLines(release)) {
          stored.add(JSON.readTree(line));
        }
      }
    }
    return stored;
  }

  static long fingerprint(JsonNode stored) throws IOException {
    return ByteBuffer.wrap(stored.get("bytes").binaryValue())
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong(2);
  }

  /** Keeps exactly the schemas that some stored record was written with. */
  private static void bundleSchemas() throws IOException {
    Set<Long> wanted = new HashSet<>();
    for (JsonNode stored : all()) {
      wanted.add(fingerprint(stored));
    }
    Stream<Schema> earlier =
        Files.readAllLines(BUNDLE).stream().map(line -> new Schema.Parser().parse(line));
    Files.write(
        BUNDLE,
        Stream.concat(earlier, Codec.WIRE_SCHEMAS.stream())
            .filter(schema -> wanted.remove(Codec.fingerprint(schema)))
            .map(Schema::toString)
            .toList());
  }
}

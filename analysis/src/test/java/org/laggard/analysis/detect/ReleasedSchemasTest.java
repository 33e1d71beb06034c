package org.laggard.analysis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.specific.SpecificData;
import org.junit.jupiter.api.Test;

/**
 * A checkpoint holds detectors' records as bytes, which only their bundled schemas explain. {@code
 * -Dstore.release} adds this build's.
 */
class ReleasedSchemasTest {
  private static final Path MODULE = Path.of(System.getProperty("laggard.root"), "analysis");
  private static final Path BUNDLE =
      MODULE.resolve("src/main/resources/org/laggard").resolve(Stored.RELEASED_SCHEMAS);

  @Test
  void todaysRecordsCanBeReadFromEveryReleasedShape() throws Exception {
    Map<String, Schema> current = current();
    String release = System.getProperty("store.release");
    if (release != null) {
      store(release, current);
    }

    assertThat(Files.readAllLines(BUNDLE))
        .map(line -> new Schema.Parser().parse(line.split("\t", 2)[1]))
        .filteredOn(written -> current.containsKey(written.getFullName()))
        .isNotEmpty()
        .flatMap(
            written ->
                SchemaCompatibility.checkReaderWriterCompatibility(
                        current.get(written.getFullName()), written)
                    .getResult()
                    .getIncompatibilities())
        .isEmpty();
  }

  private static void store(String release, Map<String, Schema> schemas) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(BUNDLE));
    lines.removeIf(line -> line.startsWith(release + "\t"));
    schemas
        .values()
        .forEach(schema -> lines.add(release + "\t" + SchemaNormalization.toParsingForm(schema)));
    Files.write(BUNDLE, lines);
  }

  private static Map<String, Schema> current() throws IOException, ClassNotFoundException {
    Path generated = MODULE.resolve("target/generated-sources/avro");
    Map<String, Schema> schemas = new TreeMap<>();
    try (Stream<Path> files = Files.walk(generated.resolve("org/laggard/analysis/detect"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = generated.relativize(file).toString().replace(".java", "").replace('/', '.');
        schemas.put(name, SpecificData.get().getSchema(Class.forName(name)));
      }
    }
    return schemas;
  }
}

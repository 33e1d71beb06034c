package org.laggard.schemas.codec;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;

/**
 * Reads a record of today's schema: its long tables through {@link SampleRows}, and the rest by
 * Avro.
 */
final class TableReader {
  private TableReader() {}

  static ValueReader<?> of(Schema schema, SpecificData model) {
    if (!holdsATable(schema)) {
      DatumReader<?> avro = model.createDatumReader(schema);
      return in -> avro.read(null, in);
    }
    if (schema.getType() == Schema.Type.ARRAY) {
      ValueReader<?> row = requireNonNull(SampleRows.READERS.get(schema.getElementType()));
      return in -> SampleRows.list(in, row);
    }
    List<ValueReader<?>> readers =
        parts(schema).stream().<ValueReader<?>>map(part -> of(part, model)).toList();
    if (schema.getType() == Schema.Type.UNION) {
      return in -> readers.get(in.readIndex()).read(in);
    }
    return in -> {
      var record = (SpecificRecord) model.newRecord(null, schema);
      for (int field = 0; field < readers.size(); field++) {
        record.put(field, readers.get(field).read(in));
      }
      return record;
    };
  }

  private static boolean holdsATable(Schema schema) {
    return schema.getType() == Schema.Type.ARRAY
        ? SampleRows.READERS.containsKey(schema.getElementType())
        : parts(schema).stream().anyMatch(TableReader::holdsATable);
  }

  private static List<Schema> parts(Schema schema) {
    return switch (schema.getType()) {
      case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
      case UNION -> schema.getTypes();
      default -> List.of();
    };
  }
}

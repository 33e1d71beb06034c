package org.laggard.analysis.model;

import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/** Avro's builders copy all that a record holds, however little of it is to change. */
public final class Copies {
  private Copies() {}

  public static <T extends SpecificRecord> T shallow(T record, Supplier<T> blank) {
    T copy = blank.get();
    for (int field = record.getSchema().getFields().size() - 1; field >= 0; field--) {
      copy.put(field, record.get(field));
    }
    return copy;
  }
}

package org.laggard.server.ledger;

import java.util.List;
import org.apache.avro.Schema;
import org.laggard.schemas.CoreHours;

/** The parts that a run's core-hours divide into. */
final class Causes {
  /** The fields of {@link CoreHours} after its total. They also name columns and label values. */
  static final List<String> NAMES =
      CoreHours.getClassSchema().getFields().stream().skip(1).map(Schema.Field::name).toList();

  private Causes() {}

  static double coreSeconds(CoreHours hours, String cause) {
    return 3600 * amount((Double) hours.get(cause));
  }

  /** One NaN or negative figure would spoil a total for good. */
  static double amount(double figure) {
    return Double.isFinite(figure) && figure > 0 ? figure : 0;
  }
}

package org.laggard.server.ledger;

import org.laggard.schemas.CoreHours;

/** The parts that a run's core-hours divide into. They name columns and label values. */
enum Cause {
  USEFUL,
  IMBALANCE,
  COMMUNICATION,
  STARTUP,
  STALL,
  IO,
  SUSPENDED;

  double coreSeconds(CoreHours hours) {
    double part =
        switch (this) {
          case USEFUL -> hours.getUseful();
          case IMBALANCE -> hours.getImbalance();
          case COMMUNICATION -> hours.getCommunication();
          case STARTUP -> hours.getStartup();
          case STALL -> hours.getStall();
          case IO -> hours.getIo();
          case SUSPENDED -> hours.getSuspended();
        };
    return 3600 * amount(part);
  }

  /** One NaN or negative figure would spoil a total for good. */
  static double amount(double figure) {
    return Double.isFinite(figure) && figure > 0 ? figure : 0;
  }
}

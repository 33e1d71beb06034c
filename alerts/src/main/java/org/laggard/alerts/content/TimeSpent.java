package org.laggard.alerts.content;

import java.util.function.ToDoubleFunction;
import org.laggard.schemas.CoreHours;

/** The parts that a run's core-hours divide into. They do not overlap. */
public enum TimeSpent {
  USEFUL("Computing", CoreHours::getUseful, "outside MPI, doing the application's work"),
  IMBALANCE("Imbalance", CoreHours::getImbalance, "waiting for ranks that took longer"),
  COMMUNICATION("Communication", CoreHours::getCommunication, "in MPI even on the busiest rank"),
  IO("File I/O", CoreHours::getIo, "reading and writing through MPI-IO"),
  STARTUP("Start-up", CoreHours::getStartup, "launching, and in MPI_Init"),
  STALL("Stalled", CoreHours::getStall, "while nothing completed");

  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // A getter holds no state.
  private final ToDoubleFunction<CoreHours> part;

  private final String meaning;

  TimeSpent(String label, ToDoubleFunction<CoreHours> part, String meaning) {
    this.label = label;
    this.part = part;
    this.meaning = meaning;
  }

  public String label() {
    return label;
  }

  public String meaning() {
    return meaning;
  }

  public double of(CoreHours hours) {
    return part.applyAsDouble(hours);
  }

  public static double lost(CoreHours hours) {
    return IMBALANCE.of(hours)
        + COMMUNICATION.of(hours)
        + IO.of(hours)
        + STARTUP.of(hours)
        + STALL.of(hours);
  }
}

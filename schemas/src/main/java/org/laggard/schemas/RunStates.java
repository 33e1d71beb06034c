package org.laggard.schemas;

/** What the analysis, the ledger and the reports must agree on about a run's state. */
public final class RunStates {
  private RunStates() {}

  /** Whether the run has neither ended nor been lost. */
  public static boolean isLive(RunState state) {
    return state == RunState.LAUNCHING || state == RunState.RUNNING;
  }
}

package org.laggard.schemas;

/** A failure that a command reports as one sentence with its cause, never as a stack trace. */
public final class UserError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int exitStatus;

  private UserError(String sentence, int exitStatus) {
    super(sentence);
    this.exitStatus = exitStatus;
  }

  /** The command was understood and could not be carried out. */
  public static UserError failed(String sentence) {
    return new UserError(sentence, 1);
  }

  /** Wrong usage, or input that cannot be read. */
  public static UserError usage(String sentence) {
    return new UserError(sentence, 2);
  }

  public int exitStatus() {
    return exitStatus;
  }
}

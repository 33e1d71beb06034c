package org.laggard.schemas;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;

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

  /** The root of a failure, as a clause that is safe to print. */
  public static String causeOf(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? root.toString() : root.getMessage();
    if (message.contains("JAAS")) {
      // Kafka's parser quotes the word it stumbled over, which may be part of a password.
      return "sasl.jaas.config is missing or malformed";
    }
    if (root instanceof FileSystemException refused
        && !(root instanceof FileAlreadyExistsException)) {
      return refused.getFile() + ": " + UserFiles.cause(refused);
    }
    return (root instanceof IOException other ? UserFiles.cause(other) : message)
        .replaceAll("\\s+", " ")
        .replaceFirst("[. ]+$", "");
  }

  public int exitStatus() {
    return exitStatus;
  }
}

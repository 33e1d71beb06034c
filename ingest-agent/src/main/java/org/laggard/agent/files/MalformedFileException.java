package org.laggard.agent.files;

/** A user's file is not what its name says. The message must not quote the file's contents. */
public final class MalformedFileException extends Exception {
  private static final long serialVersionUID = 1L;

  public MalformedFileException(String message) {
    super(message);
  }
}

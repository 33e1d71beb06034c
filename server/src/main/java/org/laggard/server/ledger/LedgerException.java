package org.laggard.server.ledger;

import java.util.Objects;
import org.jdbi.v3.core.JdbiException;

/** The database could not be read or written, as on a full disk. Nothing is half done. */
public final class LedgerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LedgerException(JdbiException failure) {
    this(Objects.requireNonNullElse(failure.getCause(), failure));
  }

  private LedgerException(Throwable cause) {
    // The driver's wording is "[CODE] Its own text (SQLite's text)".
    super(String.valueOf(cause.getMessage()).replaceFirst("^\\[\\w+].*?\\((.*)\\)$", "$1"), cause);
  }
}

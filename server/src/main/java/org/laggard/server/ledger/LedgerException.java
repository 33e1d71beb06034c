package org.laggard.server.ledger;

import java.sql.SQLException;

/** The database could not be read or written, as on a full disk. Nothing is half done. */
public final class LedgerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LedgerException(SQLException cause) {
    // The driver's wording is "[CODE] Its own text (SQLite's text)".
    super(String.valueOf(cause.getMessage()).replaceFirst("^\\[\\w+].*?\\((.*)\\)$", "$1"), cause);
  }
}

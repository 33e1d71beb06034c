package org.laggard.server.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatements;
import org.laggard.report.api.Json;
import org.laggard.report.api.Share;

/** A {@link Share} in SQL. */
final class Shares {
  /** These two can each use an index. */
  static final String OWN = " user IN (:viewer, :viewerUid) ";

  static final String COORDINATED = " account IN (SELECT value FROM json_each(:viewerAccounts)) ";

  /** For a row with a user and an account. A finding that spans jobs has none, and is staff's. */
  static final String HOLDS = " (:viewer IS NULL OR" + OWN + "OR" + COORDINATED + ") ";

  private Shares() {}

  static Query query(Handle sql, String select, Share share) {
    return sql.createQuery(select)
        .configure(SqlStatements.class, statements -> statements.setUnusedBindingAllowed(true))
        .bind("viewer", share.user())
        .bind("viewerUid", share.uid())
        .bind("viewerAccounts", new String(Json.compact(share.accounts()), UTF_8));
  }
}

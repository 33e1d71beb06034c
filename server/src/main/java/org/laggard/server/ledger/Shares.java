package org.laggard.server.ledger;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatements;
import org.laggard.report.api.Share;

/** A {@link Share} in SQL. */
final class Shares {
  /** For a row with the column {@code user}. A finding that spans jobs has none, and is staff's. */
  static final String HOLDS = " (:viewer IS NULL OR user IN (:viewer, :viewerUid)) ";

  /** The same for a share that is not everything, in a form that can use an index. */
  static final String OWN = " user IN (:viewer, :viewerUid) ";

  private Shares() {}

  static Query query(Handle sql, String select, Share share) {
    return sql.createQuery(select)
        .configure(SqlStatements.class, statements -> statements.setUnusedBindingAllowed(true))
        .bind("viewer", share.user())
        .bind("viewerUid", share.uid());
  }
}

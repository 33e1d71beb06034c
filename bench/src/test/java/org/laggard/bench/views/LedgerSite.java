package org.laggard.bench.views;

import java.time.Clock;
import java.util.Optional;
import org.laggard.report.api.Site;
import org.laggard.server.http.HttpListener;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.LedgerQueries;
import org.laggard.server.routes.Routes;

/** The real routes over a ledger that the test fills, with no broker behind them. */
final class LedgerSite {
  private LedgerSite() {}

  static void serve(Ledger ledger, HttpListener listener) {
    var routes =
        new Routes(
            share -> new LedgerQueries(ledger, Optional::empty, share),
            by -> null,
            scraper -> "",
            Optional::empty,
            new Site(listener.publicUrl(), 1),
            Clock.systemUTC());
    listener.serve(routes.table(), routes::noRoute, routes::errorPage);
  }
}

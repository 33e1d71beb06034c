package org.laggard.server.http;

import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Share;

/**
 * Who made a request.
 *
 * @param user null where nobody has proved who they are, as with a token from another host
 * @param mayScrape {@code /metrics} holds everyone's findings, and goes by the token alone
 */
public record Caller(@Nullable String user, Share share, boolean mayScrape) {
  boolean isOperator() {
    return share.equals(Share.OPERATOR);
  }
}

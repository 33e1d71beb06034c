package org.laggard.server.http;

/** Answers requests that the server has already authorised. Called from several threads. */
@FunctionalInterface
public interface Handler {
  Response handle(Request request);
}

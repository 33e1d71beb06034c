package org.laggard.report.api;

import java.net.URI;

/**
 * How a server is set up.
 *
 * @param url how people reach it
 * @param drainLimit how many hosts may fail their check at once
 */
public record Site(URI url, int drainLimit) {}

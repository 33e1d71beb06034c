package org.laggard.explain.model;

import org.jspecify.annotations.Nullable;

/**
 * What the user knows of a run and the file may not say. Where the file does say, it wins.
 *
 * @param unitSeconds the length of one unit of the times that are printed without any
 */
public record Hints(
    @Nullable Integer ranks,
    @Nullable Double wallSeconds,
    @Nullable Double bytesPerRank,
    @Nullable Double unitSeconds) {}

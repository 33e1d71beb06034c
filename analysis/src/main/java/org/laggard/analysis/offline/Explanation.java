package org.laggard.analysis.offline;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Startup;

/**
 * What one run in a file shows.
 *
 * @param name the file's, with the run's number where it holds several of a kind
 * @param measurements the file's, with whatever follows from them and the user's hints
 * @param launch the tree of a launch, without times
 * @param notes what the figures mean, and what the file cannot settle
 */
public record Explanation(
    String name,
    Format format,
    Measurements measurements,
    @Nullable Integer ranks,
    @Nullable Double mpiPercent,
    @Nullable Efficiency efficiency,
    @Nullable Startup launch,
    List<String> notes,
    List<Finding> findings) {}

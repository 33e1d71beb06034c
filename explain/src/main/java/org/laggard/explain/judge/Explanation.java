package org.laggard.explain.judge;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Measurements;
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
    @JsonIgnore String name,
    Format format,
    @Nullable Integer ranks,
    @Nullable Double mpiPercent,
    @Nullable Efficiency efficiency,
    @JsonUnwrapped Measurements measurements,
    @JsonProperty("startup") @Nullable Startup launch,
    @JsonInclude List<String> notes,
    @JsonInclude List<Finding> findings) {}

package org.laggard.explain.model;

import java.util.List;
import java.util.Set;

/**
 * One run found in a file.
 *
 * @param caveats what the reader left out or converted, in sentences
 * @param failures what the tool says went wrong, in clauses
 */
public record Reading(
    Format format, Measurements measurements, List<String> caveats, Set<String> failures) {}

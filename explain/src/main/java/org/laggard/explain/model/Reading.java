package org.laggard.explain.model;

import java.util.List;

/**
 * One run found in a file.
 *
 * @param caveats what the reader left out or converted, in sentences
 */
public record Reading(Format format, Measurements measurements, List<String> caveats) {}

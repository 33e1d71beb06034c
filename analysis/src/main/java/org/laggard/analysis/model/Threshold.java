package org.laggard.analysis.model;

/**
 * A number that a site may tune.
 *
 * @param key the table and the name in the configuration file, joined by a dot
 * @param meaning its sentence in the manual
 */
public record Threshold(
    String key, double defaultValue, double lowest, double highest, String meaning) {}

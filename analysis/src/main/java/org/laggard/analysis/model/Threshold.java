package org.laggard.analysis.model;

/**
 * A number that a site may tune, under its table and name joined by a dot. The manual explains it.
 */
public record Threshold(String key, double defaultValue, double lowest, double highest) {}

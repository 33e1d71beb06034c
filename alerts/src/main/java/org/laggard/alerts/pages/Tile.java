package org.laggard.alerts.pages;

/** A headline figure. */
public record Tile(String label, String value, String remark) {}

package org.laggard.server.pages;

/** A headline figure. */
public record Tile(String label, String value, String remark) {}

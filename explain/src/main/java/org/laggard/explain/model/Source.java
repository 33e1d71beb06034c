package org.laggard.explain.model;

import java.util.List;

/** A file, and the runs found in it. */
public record Source(String name, List<Reading> readings) {}

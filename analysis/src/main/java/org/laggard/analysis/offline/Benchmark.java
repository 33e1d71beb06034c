package org.laggard.analysis.offline;

import java.util.List;

/**
 * Times or rates by message size.
 *
 * @param rivals whether the tables are ways of doing the same thing, to be compared
 */
public record Benchmark(List<SizeTable> tables, boolean rivals) implements Measurements {}

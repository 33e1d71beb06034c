package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times or rates by message size.
 *
 * @param rivals whether the tables are ways of doing the same thing, to be compared
 */
public record Benchmark(List<SizeTable> tables, @JsonIgnore boolean rivals)
    implements Measurements {
  @Override
  public Stream<?> facts() {
    return tables.stream().flatMap(SizeTable::facts);
  }
}

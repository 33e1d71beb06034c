package org.laggard.explain.read.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table that lies on its side: each line is a heading, and then that column's values. */
public final class Sideways {
  private static final int FEWEST_CELLS = 3;

  private Sideways() {}

  /** The first such table that begins with the layout's key, stood upright; else nothing. */
  public static String upright(String text, Layout layout) {
    List<String> lines = text.lines().filter(line -> line.matches(".*\\d.*")).toList();
    for (int first = 0; first < lines.size(); first++) {
      List<List<String>> columns = columnsFrom(lines.subList(first, lines.size()), layout);
      if (columns.size() > 1) {
        return IntStream.range(0, columns.get(0).size())
            .mapToObj(row -> columns.stream().map(c -> c.get(row)).collect(joining("\t", "", "\n")))
            .collect(joining());
      }
    }
    return "";
  }

  private static List<List<String>> columnsFrom(List<String> lines, Layout layout) {
    String top = lines.get(0);
    var ways = Stream.of(Separator.values()).filter(one -> one.isDelimited() && one.occursIn(top));
    Separator way = ways.findFirst().orElse(Separator.WORD);
    List<String> keys = column(top, way);
    if (keys.size() < FEWEST_CELLS || !Column.of(0, keys.get(0)).name().matches(layout.keyName())) {
      return List.of();
    }
    return lines.stream()
        .map(line -> column(line, way))
        .takeWhile(column -> column.size() == keys.size())
        .toList();
  }

  /** A heading and its values, or nothing if the line is not that. */
  private static List<String> column(String line, Separator way) {
    List<String> cells = way.split(line);
    List<String> heading = cells.stream().takeWhile(cell -> Quantity.of(cell) == null).toList();
    List<String> column = new ArrayList<>(cells.subList(heading.size(), cells.size()));
    if (heading.isEmpty() || column.stream().anyMatch(cell -> Quantity.of(cell) == null)) {
      return List.of();
    }
    column.add(0, String.join(" ", heading).replaceFirst(":$", ""));
    return column;
  }
}

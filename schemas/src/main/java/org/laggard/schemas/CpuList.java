package org.laggard.schemas;

import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kernel's way of writing a set of CPUs, such as {@code 0-3,8}. */
public final class CpuList {
  private static final int MOST_CPUS = 8192;
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  private CpuList() {}

  public static BitSet parse(String list) {
    var cpus = new BitSet();
    for (Matcher range = RANGE.matcher(list); range.find(); ) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first <= last && first < MOST_CPUS) {
        cpus.set(first, Math.min(last + 1, MOST_CPUS));
      }
    }
    return cpus;
  }

  public static String text(BitSet cpus) {
    var list = new StringJoiner(",");
    for (int first = cpus.nextSetBit(0); first >= 0; ) {
      int last = cpus.nextClearBit(first) - 1;
      list.add(first == last ? Integer.toString(first) : first + "-" + last);
      first = cpus.nextSetBit(last + 1);
    }
    return list.toString();
  }
}

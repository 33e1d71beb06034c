package org.laggard.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the list of {@code key=value} entries that {@code common/facts.h} writes. */
public final class Facts {
  private static final int MAX_ENTRIES = 128;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private Facts() {}

  public static Map<String, String> parse(ByteBuffer bytes) {
    String text = UTF_8.decode(bytes).toString();
    var facts = new LinkedHashMap<String, String>();
    int start = 0;
    for (int end = text.indexOf(0);
        end > start && facts.size() < MAX_ENTRIES;
        end = text.indexOf(0, start)) {
      String entry = printable(text.substring(start, end));
      int equals = entry.indexOf('=');
      if (equals > 0) {
        facts.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
      }
      start = end + 1;
    }
    return facts;
  }

  /** Users' text ends up on operators' terminals, where control characters are commands. */
  public static String printable(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }
}

package org.laggard.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.laggard.agent.log.PlainText;

/**
 * Reads the list of {@code key=value} entries that {@code common/facts.h} writes, as plain text.
 */
public final class Facts {
  public static final int MAX_ENTRIES = 128;

  private Facts() {}

  public static Map<String, String> parse(ByteBuffer bytes) {
    String text = UTF_8.decode(bytes).toString();
    var facts = new LinkedHashMap<String, String>();
    int start = 0;
    for (int end = text.indexOf(0);
        end > start && facts.size() < MAX_ENTRIES;
        end = text.indexOf(0, start)) {
      String entry = PlainText.of(text.substring(start, end));
      int equals = entry.indexOf('=');
      if (equals > 0) {
        facts.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
      }
      start = end + 1;
    }
    return facts;
  }
}

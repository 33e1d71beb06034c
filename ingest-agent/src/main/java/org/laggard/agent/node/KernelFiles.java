package org.laggard.agent.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the small text files of /proc and /sys, a thousand in each interval, through one buffer.
 * Any of them may be missing or forbidden, which makes a fact unknown and is no error.
 */
public final class KernelFiles {
  private final String root;
  private final OpenFiles open = new OpenFiles();
  private final byte[] buffer = new byte[128 << 10];

  /** The root is {@code /} outside tests. */
  public KernelFiles(Path root) {
    this.root = root.toString();
  }

  /** The name in this process's UTS namespace. No name service is asked. */
  public String hostName() {
    String name = text("/proc/sys/kernel/hostname").strip();
    return name.isEmpty() ? "localhost" : name;
  }

  /** Empty when unreadable, and cut at the buffer's size. */
  public String text(String path) {
    try (var in = new FileInputStream(root + path)) {
      return new String(buffer, 0, in.readNBytes(buffer, 0, buffer.length), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  /** The same, of one line about a process that is read again and again. */
  String recurringLine(String path) {
    return open.text(root + path);
  }

  @Nullable Long number(String path) {
    return numberAt(text(path), 0);
  }

  List<String> list(String path) {
    String[] names = new File(root + path).list();
    return names == null ? List.of() : List.of(names);
  }

  Path path(String path) {
    return Path.of(root, path);
  }

  /** Null when none is known. */
  static @Nullable Long sum(Stream<@Nullable Long> values) {
    return values.filter(Objects::nonNull).reduce(Long::sum).orElse(null);
  }

  /** The number that follows the first occurrence of a label, such as {@code "wchar:"}. */
  static @Nullable Long labelled(String text, String label) {
    int at = text.indexOf(label);
    return at < 0 ? null : numberAt(text, at + label.length());
  }

  /** The number in a word of a text whose words are parted by single blanks. */
  static @Nullable Long word(String text, int index) {
    int at = 0;
    for (int skipped = 0; skipped < index; skipped++) {
      at = text.indexOf(' ', at) + 1;
      if (at == 0) {
        return null;
      }
    }
    return numberAt(text, at);
  }

  private static @Nullable Long numberAt(String text, int from) {
    int start = from;
    while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
      start++;
    }
    int end = start;
    while (end < text.length() && Character.isDigit(text.charAt(end))) {
      end++;
    }
    try {
      return end == start ? null : Long.parseLong(text, start, end, 10);
    } catch (NumberFormatException e) {
      return null;
    }
  }
}

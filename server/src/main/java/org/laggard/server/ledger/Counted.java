package org.laggard.server.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What one run has added to the counters so far, by name. Stored as entries of a length byte, the
 * name and a double, so that a later release can count more things.
 */
final class Counted {
  private final Map<String, Double> amounts = new LinkedHashMap<>();

  static Counted from(byte[] blob) {
    var counted = new Counted();
    ByteBuffer entries = ByteBuffer.wrap(blob);
    while (entries.hasRemaining()) {
      byte[] name = new byte[entries.get()];
      entries.get(name);
      counted.amounts.put(new String(name, UTF_8), entries.getDouble());
    }
    return counted;
  }

  byte[] toBytes() {
    var blob = new ByteArrayOutputStream();
    amounts.forEach(
        (name, amount) -> {
          blob.write(name.length());
          blob.writeBytes(name.getBytes(UTF_8));
          blob.writeBytes(ByteBuffer.allocate(Double.BYTES).putDouble(amount).array());
        });
    return blob.toByteArray();
  }

  double amount(String name) {
    return amounts.getOrDefault(name, 0.0);
  }

  /** Notes a new total, and returns by how much it passes the highest one so far. */
  double raise(String name, double total) {
    double growth = Math.max(0, total - amount(name));
    if (growth > 0) {
      amounts.put(name, total);
    }
    return growth;
  }

  /** True the first time only. */
  boolean once(String name) {
    return raise(name, 1) > 0;
  }
}

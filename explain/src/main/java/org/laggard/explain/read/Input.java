package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.SequenceReader;
import org.laggard.explain.read.text.Paste;
import org.laggard.schemas.Units;
import org.laggard.schemas.UserError;

/**
 * Loads a file's text within the size limits.
 *
 * <p>Most of a large mpiP report is one line for each rank and call site. Those lines are passed
 * over as they stream by, so only the larger limit counts them.
 */
final class Input {
  static final long MOST_BYTES = 1_000_000_000;
  static final long MOST_KEPT_BYTES = 20_000_000;

  /** A line of prose in some other encoding has up to about this many. */
  private static final int MOST_STRAY_CHARACTERS = 200;

  private static final Pattern MPIP_DETAIL = Pattern.compile("@-+ +Callsite .{0,30}statistics");

  /** Cleaning removes it. It makes the last line an unended one, which {@code readLine} hides. */
  private static final String END = "\u200b";

  private final StringBuilder kept = new StringBuilder();
  private long unprintable;
  private long bytesRead;
  private long bytesPassedOver;
  private int bytesPerCharacter = 1;

  private Input() {}

  /** Cleaned line by line. It ends with a line break only if the file does. */
  static String text(InputStream bytes, long size) throws IOException {
    if (size > MOST_BYTES) {
      throw tooLarge();
    }
    return new Input().load(bytes);
  }

  private String load(InputStream bytes) throws IOException {
    var marked =
        BOMInputStream.builder()
            .setInputStream(
                BoundedInputStream.builder().setInputStream(bytes).setAfterRead(this::count).get())
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    String charset = requireNonNullElse(marked.getBOMCharsetName(), "UTF-8");
    bytesPerCharacter = charset.equals("UTF-8") ? 1 : 2;
    var lines =
        new BufferedReader(
            new SequenceReader(new InputStreamReader(marked, charset), new StringReader(END)));
    boolean inDetail = false;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (inDetail && line.indexOf('@') < 0) {
        bytesPassedOver += (line.length() + 2L) * bytesPerCharacter;
        continue;
      }
      refuseBinary(line);
      inDetail = line.contains("@-") && MPIP_DETAIL.matcher(line).find();
      kept.append(Paste.clean(line)).append('\n');
    }
    return kept.substring(0, kept.length() - 1);
  }

  /** Stray letters and digits in a program or an archive must not pass for a table. */
  private void refuseBinary(String line) {
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      unprintable += c == '\ufffd' || (c < ' ' && c != '\t' && c != '\u001b') ? 1 : 0;
    }
    if (unprintable > MOST_STRAY_CHARACTERS && 4 * unprintable > kept.length() + line.length()) {
      throw ToolOutput.unknown("it is neither UTF-8 text, nor UTF-16 with a byte-order mark");
    }
  }

  private void count(int bytes) {
    bytesRead += Math.max(0, bytes);
    if (bytesRead > MOST_BYTES || bytesRead - bytesPassedOver > MOST_KEPT_BYTES) {
      throw tooLarge();
    }
  }

  private static UserError tooLarge() {
    return UserError.usage(
        "it is larger than the limit of %s (%s for an mpiP report); cut out the part to explain"
            .formatted(Units.bytes(MOST_KEPT_BYTES), Units.bytes(MOST_BYTES)));
  }
}

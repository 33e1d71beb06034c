package org.laggard.server.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.laggard.report.content.SetUp;
import org.laggard.schemas.Codec;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Secrets;

/**
 * Keeps secrets out of stored reports. A setting's digest is replaced by a mark made from the
 * ledger's own key and the run's owner, so a reader can try a guess neither at home nor in a job.
 */
final class HiddenSettings {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int MARK_BYTES = 4;
  private static final Pattern MARK =
      Pattern.compile(Pattern.quote(SetUp.HIDDEN) + "[0-9a-f]{8}\\)");

  private HiddenSettings() {}

  /** The bytes to store: {@code encoded} itself, if the snapshot has nothing to hide. */
  static byte[] hide(Sql sql, RunSnapshot snapshot, byte[] encoded) {
    JobReport report = snapshot.getReport();
    Map<String, String> given = report.getSoftware().getSettings();
    Map<String, String> settings = Secrets.scrub(given);
    // A report that was built from a stored one has its marks already.
    given.forEach(
        (name, value) -> {
          if (MARK.matcher(value).matches()) {
            settings.put(name, value);
          }
        });
    if (settings.values().stream().noneMatch(Secrets::isDigest)) {
      return encoded;
    }
    Mac mac = mac(sql);
    long uid = report.getIdentity().getUid();
    settings.replaceAll(
        (name, value) -> Secrets.isDigest(value) ? mark(mac, uid + " " + name + value) : value);
    RunSnapshot copy = RunSnapshot.newBuilder(snapshot).build();
    copy.getReport().getSoftware().setSettings(settings);
    return Codec.encode(copy);
  }

  /** For a ledger of release 0.1.0, which stored every value. */
  @SuppressWarnings("ReferenceEquality")
  static void hideInAllReports(Sql sql) {
    for (long run : sql.numbers("SELECT run FROM reports")) {
      byte[] stored =
          sql.list("SELECT snapshot FROM reports WHERE run = ?", row -> row.getBytes(1), run)
              .get(0);
      try {
        byte[] hidden = hide(sql, Codec.decode(stored, RunSnapshot.class), stored);
        if (hidden != stored) {
          sql.update("UPDATE reports SET snapshot = ? WHERE run = ?", hidden, run);
        }
      } catch (Codec.UndecodableException damaged) {
        // No reader can be shown it either, and it must not keep the other runs from opening.
      }
    }
  }

  private static String mark(Mac mac, String text) {
    byte[] code = mac.doFinal(text.getBytes(UTF_8));
    return SetUp.HIDDEN + HexFormat.of().formatHex(code, 0, MARK_BYTES) + ")";
  }

  private static Mac mac(Sql sql) {
    byte[] key = sql.list("SELECT settings_key FROM cluster", row -> row.getBytes(1)).get(0);
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has " + ALGORITHM, e);
    }
  }
}

package org.laggard.server.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jdbi.v3.core.Handle;
import org.laggard.report.content.SetUp;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Secrets;
import org.laggard.schemas.codec.Codec;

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

  /** The snapshot to store: a copy, if this one has something to hide. */
  static RunSnapshot hide(Handle sql, RunSnapshot snapshot) {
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
      return snapshot;
    }
    Mac mac = mac(sql);
    long uid = report.getIdentity().getUid();
    settings.replaceAll(
        (name, value) -> Secrets.isDigest(value) ? mark(mac, uid + " " + name + value) : value);
    RunSnapshot copy = RunSnapshot.newBuilder(snapshot).build();
    copy.getReport().getSoftware().setSettings(settings);
    return copy;
  }

  /** For a ledger of release 0.1.0, which stored every value. */
  static void hideInAllReports(Handle sql) {
    for (long run : sql.select("SELECT run FROM reports").mapTo(long.class).list()) {
      byte[] blob =
          sql.select("SELECT snapshot FROM reports WHERE run = ?", run).mapTo(byte[].class).one();
      try {
        RunSnapshot stored = Codec.decode(blob, RunSnapshot.class);
        RunSnapshot hidden = hide(sql, stored);
        if (!hidden.equals(stored)) {
          sql.execute("UPDATE reports SET snapshot = ? WHERE run = ?", hidden, run);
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

  private static Mac mac(Handle sql) {
    byte[] key = sql.select("SELECT settings_key FROM cluster").mapTo(byte[].class).one();
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has " + ALGORITHM, e);
    }
  }
}

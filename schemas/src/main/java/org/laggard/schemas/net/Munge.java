package org.laggard.schemas.net;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Proves a user across the hosts that share a MUNGE key, as Slurm's do. */
public final class Munge {
  public static final String SCHEME = "MUNGE";

  /** A credential that was made for Slurm, or for anything else, does not count here. */
  private static final String PURPOSE = "laggard";

  private static final int LONGEST_CREDENTIAL = 1024;
  private static final Pattern UID = Pattern.compile("UID:.*\\((\\d+)\\)\\s+" + PURPOSE);
  private static final Pattern CHALLENGE = Pattern.compile(SCHEME + " uid=(\\d+)");

  private Munge() {}

  /** Names the one user who may open the answer. */
  public static String challenge(long serverUid) {
    return SCHEME + " uid=" + serverUid;
  }

  /** An Authorization header that is good for one request; empty where MUNGE does not run. */
  public static Optional<String> answer(String challenge) {
    Matcher server = CHALLENGE.matcher(challenge);
    return server.find()
        ? Programs.output("", "munge", "--string=" + PURPOSE, "--restrict-uid=" + server.group(1))
            .map(credential -> SCHEME + " " + credential)
        : Optional.empty();
  }

  public static Optional<String> uidIn(String credential) {
    return Optional.of(credential)
        .filter(text -> text.length() <= LONGEST_CREDENTIAL)
        .flatMap(text -> Programs.output(text, "unmunge", "--keys=UID"))
        .map(UID::matcher)
        .filter(Matcher::matches)
        .map(found -> found.group(1));
  }
}

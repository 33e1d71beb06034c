package org.laggard.report.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Units;

/**
 * The runs that someone may see.
 *
 * @param user null for everyone's runs, as {@code uid} is
 * @param uid how the same user is spelled by a node that knows no name for them
 * @param accounts those that the user coordinates
 */
public record Share(
    @Nullable String user,
    @Nullable String uid,
    List<String> accounts,
    boolean withStrangersNames) {
  public static final Share OPERATOR = new Share(null, null, List.of(), true);
  public static final Share STAFF = new Share(null, null, List.of(), false);

  public static Share of(String user, String uid, List<String> accounts) {
    return new Share(user, uid, accounts, false);
  }

  public boolean isEverything() {
    return user == null;
  }

  /** "ada", "ada and the account climate". */
  public @Nullable String inWords() {
    return accounts.isEmpty()
        ? user
        : "%s and the account%s %s"
            .formatted(user, accounts.size() > 1 ? "s" : "", Units.list(accounts));
  }
}

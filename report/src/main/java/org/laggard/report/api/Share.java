package org.laggard.report.api;

import org.jspecify.annotations.Nullable;

/**
 * The runs that someone may see.
 *
 * @param user null for everyone's runs, as {@code uid} is
 * @param uid how the same user is spelled by a node that knows no name for them
 */
public record Share(@Nullable String user, @Nullable String uid, boolean withStrangersNames) {
  public static final Share OPERATOR = new Share(null, null, true);
  public static final Share STAFF = new Share(null, null, false);

  public static Share of(String user, String uid) {
    return new Share(user, uid, false);
  }

  public boolean isEverything() {
    return user == null;
  }

  public boolean holds(@Nullable String owner) {
    return isEverything() || (owner != null && (owner.equals(user) || owner.equals(uid)));
  }
}

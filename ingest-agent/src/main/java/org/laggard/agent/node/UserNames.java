package org.laggard.agent.node;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Looks up owners' names on another thread, as a site's directory service may hang. */
public final class UserNames {
  private static final int PATIENCE_MILLIS = 200;
  private static final String NONE_YET = "";

  private final Executor threads;
  private final Map<Long, String> names = new ConcurrentHashMap<>();

  public UserNames(Executor threads) {
    this.threads = threads;
  }

  /** Java only names a user by way of a file. */
  public void learn(long uid, Path fileOfTheirs) {
    if (names.putIfAbsent(uid, NONE_YET) == null) {
      CompletableFuture.runAsync(() -> lookUp(uid, fileOfTheirs), threads)
          .completeOnTimeout(null, PATIENCE_MILLIS, MILLISECONDS)
          .join();
    }
  }

  public @Nullable String nameOf(long uid) {
    String name = names.getOrDefault(uid, NONE_YET);
    return name.isEmpty() ? null : name;
  }

  private void lookUp(long uid, Path file) {
    try {
      Map<String, Object> found = Files.readAttributes(file, "unix:uid,owner", NOFOLLOW_LINKS);
      if (found.get("uid") instanceof Integer owner
          && Integer.toUnsignedLong(owner) == uid
          && found.get("owner") instanceof UserPrincipal user
          && !user.getName().equals(owner.toString())) {
        names.put(uid, user.getName());
      } else {
        names.remove(uid);
      }
    } catch (IOException e) {
      names.remove(uid);
    }
  }
}

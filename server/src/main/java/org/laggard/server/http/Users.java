package org.laggard.server.http;

import io.javalin.http.ForbiddenResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.laggard.report.api.Share;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.net.Programs;

/** The site's users as its name service knows them, and what each may see. */
final class Users {

  /** So long after leaving a group of staff, one still sees everything. */
  private static final long REMEMBERED_NANOS = Duration.ofMinutes(1).toNanos();

  private record Account(String name, String uid, Set<String> groups) {}

  private final List<String> staff;
  private final Map<String, Account> known = new ConcurrentHashMap<>();
  private volatile Map<String, List<String>> coordinated = Map.of();
  private volatile long forgottenNanos = System.nanoTime();

  /** Users' names, and groups' with an {@code @} in front. */
  Users(List<String> staff) {
    this.staff = staff;
  }

  /** The accounts that each user coordinates. */
  void setCoordinated(Map<String, List<String>> accounts) {
    coordinated = accounts;
  }

  /** Root and the server's own user could read the ledger anyway. */
  Caller withUid(String uid, boolean mayScrape) {
    Account account = account(uid);
    return caller(account, uid.equals("0") || uid.equals(Long.toString(OwnUser.uid())), mayScrape);
  }

  /** One who calls themselves "root" or "0" at an identity provider gains nothing by it. */
  Caller named(String name) {
    if (!name.matches("[\\p{L}_][\\p{L}\\d_.@-]{0,255}|\\d+[\\p{L}_][\\w.@-]{0,255}")) {
      throw new ForbiddenResponse(
          "The proxy must pass on the name by which the cluster knows you.");
    }
    return caller(account(name), false, false);
  }

  private Caller caller(Account account, boolean ownsTheLedger, boolean mayScrape) {
    boolean seesAll =
        ownsTheLedger
            || staff.stream()
                .anyMatch(
                    entry ->
                        entry.startsWith("@")
                            ? account.groups().contains(entry.substring(1))
                            : entry.equals(account.name()));
    return new Caller(
        account.name(),
        seesAll
            ? Share.STAFF
            : Share.of(
                account.name(), account.uid(), coordinated.getOrDefault(account.name(), List.of())),
        mayScrape);
  }

  private Account account(String nameOrUid) {
    if (System.nanoTime() - forgottenNanos > REMEMBERED_NANOS) {
      forgottenNanos = System.nanoTime();
      known.clear();
    }
    Account account = known.get(nameOrUid);
    if (account == null) {
      // Not within the map's lock, where a slow name service would hold up other users.
      account = lookUp(nameOrUid);
      known.put(nameOrUid, account);
    }
    return account;
  }

  /** One whom this host does not know goes by what was given. */
  private static Account lookUp(String nameOrUid) {
    return Programs.output("", "getent", "passwd", "--", nameOrUid)
        .map(entry -> entry.split(":", -1))
        .filter(fields -> fields.length > 2)
        .map(fields -> new Account(fields[0], fields[2], groupsOf(fields[0])))
        .orElse(new Account(nameOrUid, nameOrUid, Set.of()));
  }

  /** A group's name may hold a space. */
  private static Set<String> groupsOf(String name) {
    return Programs.output("", "id", "--groups", "--name", "--zero", "--", name)
        .map(names -> Set.copyOf(List.of(names.split("\0"))))
        .orElse(Set.of());
  }
}

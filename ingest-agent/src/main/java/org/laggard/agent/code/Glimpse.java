package org.laggard.agent.code;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.laggard.schemas.Activity;

/**
 * What one stack says of a rank.
 *
 * @param own the application's frames, innermost first
 * @param interpreted Python runs it, so only py-spy can say where it is
 */
record Glimpse(Activity activity, List<Spot> own, boolean interpreted) {
  private static final Pattern FILE_CALL = Pattern.compile("read|write|sync|open|close|stat");

  static Glimpse of(Readout.Stack stack) {
    List<Spot> spots = outsideMpi(stack.spots());
    List<Spot> own = own(spots);
    // A library that the user has compiled has lines of its own to show.
    boolean compiled = !own.isEmpty() && own.get(0).place().getLine() != null;
    int reach = compiled ? spots.indexOf(own.get(0)) : spots.size();
    boolean interpreted =
        spots.subList(0, reach).stream().anyMatch(spot -> spot.owner() == Spot.Owner.PYTHON);
    boolean inMpi = spots.size() < stack.spots().size();
    return new Glimpse(
        inMpi && stack.state() != Activity.STOPPED ? Activity.MPI : activity(stack),
        interpreted ? List.of() : own,
        interpreted);
  }

  /** The frames that called MPI, or all if none did. */
  static List<Spot> outsideMpi(List<Spot> spots) {
    int from = spots.size();
    while (from > 0 && spots.get(from - 1).owner() != Spot.Owner.MPI) {
      from--;
    }
    return spots.subList(from, spots.size());
  }

  /** A function without a name is told by its caller in the same library, if that has one. */
  static List<Spot> own(List<Spot> spots) {
    var own = new ArrayList<Spot>();
    String namedLibrary = "";
    for (int i = spots.size() - 1; i >= 0; i--) {
      Spot spot = spots.get(i);
      String library = spot.place().getLibrary();
      if (spot.name().equals("__libc_start_main")) {
        own.clear();
      }
      boolean hidden = spot.name().isEmpty() && library.equals(namedLibrary);
      namedLibrary = hidden || !spot.name().isEmpty() ? library : "";
      if (spot.owner() == Spot.Owner.APPLICATION && !hidden) {
        own.add(0, spot);
      }
    }
    return own;
  }

  /** A thread enters the kernel by a system call, which the C library makes, or by a page fault. */
  private static Activity activity(Readout.Stack stack) {
    if (!stack.inKernel() || stack.spots().isEmpty()) {
      return stack.state();
    }
    Spot innermost = stack.spots().get(0);
    if (innermost.owner() != Spot.Owner.RUNTIME || innermost.name().isEmpty()) {
      return Activity.MEMORY;
    }
    return FILE_CALL.matcher(innermost.name()).find() ? Activity.FILE : Activity.COMPUTING;
  }
}

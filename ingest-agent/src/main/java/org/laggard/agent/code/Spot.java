package org.laggard.agent.code;

import java.util.Objects;
import java.util.regex.Pattern;
import org.laggard.schemas.CodePlace;
import org.laggard.schemas.CodePlaces;

/**
 * One frame of a stack.
 *
 * @param function the same for all spots in one function, even in a stripped file
 */
record Spot(Owner owner, CodePlace place, CodePlace function) {
  /** Whose code it is. */
  enum Owner {
    APPLICATION,
    RUNTIME,
    PYTHON,
    MPI
  }

  /** What a compiler inlines from these is its library's code, not the application's. */
  private static final Pattern SYSTEM_HEADER =
      Pattern.compile("^/usr/(include|lib)/|/include/c\\+\\+/|/lib/(gcc|clang)/");

  static Spot unnamed(Owner owner, String library, long start, long offset) {
    return new Spot(owner, atOffset(library, offset), atOffset(library, start));
  }

  /** An empty path and a line of 0 are unknown. */
  static Spot named(Owner owner, String library, String function, String path, int line) {
    String file = FunctionNames.shortened(path.substring(path.lastIndexOf('/') + 1));
    var place =
        new CodePlace(
            function,
            file.isEmpty() ? null : file,
            line > 0 ? line : null,
            FunctionNames.shortened(library),
            null);
    boolean borrowed = owner == Owner.APPLICATION && SYSTEM_HEADER.matcher(path).find();
    return new Spot(borrowed ? Owner.RUNTIME : owner, place, CodePlaces.function(place));
  }

  static CodePlace atOffset(String library, long offset) {
    return new CodePlace(
        null, null, null, FunctionNames.shortened(library), "0x" + Long.toHexString(offset));
  }

  /** Empty if it has none. */
  String name() {
    return Objects.requireNonNullElse(place.getFunction(), "");
  }
}

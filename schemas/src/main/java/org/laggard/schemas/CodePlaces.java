package org.laggard.schemas;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How places in code are told apart and spelled. */
public final class CodePlaces {
  /** A profile with so many functions may have left out lighter ones. */
  public static final int MOST_IN_A_PROFILE = 12;

  private CodePlaces() {}

  /** The same for all lines of one function. */
  public static CodePlace function(CodePlace place) {
    return new CodePlace(
        place.getFunction(), place.getFile(), null, place.getLibrary(), place.getOffset());
  }

  public static CodePlace of(CodeShare share) {
    return new CodePlace(
        share.getFunction(),
        share.getFile(),
        share.getLine(),
        share.getLibrary(),
        share.getOffset());
  }

  public static CodeShare share(
      CodePlace place,
      Activity activity,
      double share,
      @Nullable Double peerShare,
      @Nullable Double earlierShare) {
    return new CodeShare(
        place.getFunction(),
        place.getFile(),
        place.getLine(),
        place.getLibrary(),
        place.getOffset(),
        share,
        peerShare,
        earlierShare,
        activity,
        null);
  }

  /** "solve", or "wrf.exe+0x1a2b". */
  public static String name(CodePlace place) {
    return Objects.requireNonNullElse(
        place.getFunction(), place.getLibrary() + "+" + place.getOffset());
  }

  /** "solve (grid.f90:88)", or as much of it as is known. */
  public static String text(CodePlace place) {
    if (place.getFunction() == null) {
      return name(place);
    }
    String where =
        place.getFile() == null
            ? place.getLibrary()
            : place.getFile() + (place.getLine() == null ? "" : ":" + place.getLine());
    return name(place) + " (" + where + ")";
  }

  /** What follows "is". Empty where that is unknown. */
  public static String words(Activity activity) {
    return switch (activity) {
      case COMPUTING -> "computing";
      case FILE -> "waiting for a file";
      case LOCK -> "waiting for a lock";
      case MEMORY -> "waiting for memory";
      case SLEEP -> "asleep";
      case STOPPED -> "stopped";
      case MPI -> "in MPI";
      case UNKNOWN -> "";
    };
  }

  /** A function's activity is the commonest of its samples, and no more than that. */
  public static String withActivity(CodeShare function) {
    Activity activity = function.getActivity();
    boolean plain = activity == Activity.COMPUTING || activity == Activity.UNKNOWN;
    return text(of(function)) + (plain ? "" : ", mostly " + words(activity));
  }
}

package org.laggard.agent.code;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.laggard.schemas.CodePlace;

/**
 * Knows which stacks are output. The libraries' routines are known by name. One of the
 * application's counts if its name says so too, and once it has been seen to call one of those.
 */
final class OutputRoutines {
  private static final int MOST_LEARNT = 64;

  private static final Pattern OF_LIBRARIES =
      Pattern.compile(
          "printf|^_*(IO_)?(f?puts|f?putc|fwrite|fflush|p?writev?(64)?$|f(data)?sync)|^_IO_(do_write|file_(write|overflow|xsputn))"
              + "|^_gfortran_(st_write|transfer_\\w+_write)|^for_write|^std::(basic_ostream|ostream|num_put|__ostream_insert)"
              + "|^(deflate|gzwrite|compress2?|BZ2_bzCompress|lzma_code)$|^(ZSTD|LZ4F?)_compress"
              + "|^H5([DA]write|Fflush)|^nc(mpi)?_put|^fmt::.*format|^PyOS_double_to_string");

  private static final Pattern OF_APPLICATIONS =
      Pattern.compile("(?i)write|dump|output|print|checkpoint|snapshot|save|compress");

  private final Set<CodePlace> learnt = new HashSet<>();

  boolean holdUp(Readout.Stack stack, Glimpse glimpse) {
    if (Glimpse.outsideMpi(stack.spots()).stream()
        .noneMatch(spot -> OF_LIBRARIES.matcher(spot.name()).find())) {
      return glimpse.own().stream().anyMatch(spot -> learnt.contains(spot.function()));
    }
    for (Spot spot : glimpse.own()) {
      if (learnt.size() < MOST_LEARNT && OF_APPLICATIONS.matcher(spot.name()).find()) {
        learnt.add(spot.function());
      }
    }
    return true;
  }
}

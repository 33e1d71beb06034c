package org.laggard.analysis.detect.io;

import static org.laggard.analysis.detect.Advice.byLibrary;

import org.laggard.schemas.MpiFamily;

/** What to try when files are slow. */
public final class IoAdvice {
  private IoAdvice() {}

  public static String collectiveBuffering(MpiFamily family) {
    return "Try collective buffering both ways, and judge by the slowest rank: put `romio_cb_write"
        + " enable` or `disable` in a file named by ROMIO_HINTS, and tune cb_nodes."
        + byLibrary(
            family,
            " Open MPI reads these hints only with --mca io romio321 (version 4) or romio341"
                + " (version 5).",
            "",
            "");
  }

  static String slowStorage(boolean someRanks) {
    return (someRanks
            ? "See which file system holds the slow ranks' files (ls -l /proc/PID/fd), and read"
                + " `dmesg -T` on their host for its client or disk. "
            : "")
        + "See whether other jobs or a fault are slowing the file system (laggard jobs --finding"
        + " slow_io). Meanwhile, use it less often, or use a scratch or node-local one.";
  }

  static String slowFileSystem(MpiFamily family) {
    return "See whether other jobs or a fault are slowing the file system, and on Lustre whether"
        + " the file has enough stripes (hint striping_factor). "
        + collectiveBuffering(family);
  }
}

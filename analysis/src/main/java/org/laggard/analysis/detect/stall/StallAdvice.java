package org.laggard.analysis.detect.stall;

/** What to try, by the way in which the job is stuck. */
final class StallAdvice {
  private StallAdvice() {}

  static String stopped() {
    return "Find out what stopped the process (a debugger or a signal). `kill -CONT PID` on that"
        + " host resumes it; otherwise cancel the job.";
  }

  static String died() {
    return "Cancel the job, and look in that host's kernel log for an out-of-memory kill or a crash."
        + " Slurm ends such jobs with --kill-on-bad-exit=1.";
  }

  static String leftEarly() {
    return "The job will not recover, so cancel it. Read that rank's standard error: it has probably"
        + " met an error, and should call MPI_Abort and not MPI_Finalize. With mpi4py, `python -m"
        + " mpi4py SCRIPT` does so for an unhandled exception.";
  }

  static String deadlock(boolean amongSends) {
    String cause =
        amongSends
            ? "These sends rely on buffering: use MPI_Sendrecv, or post the receives first."
            : "Check the order, tags and communicators of these ranks' calls.";
    return "The job will not recover, so cancel it. " + cause;
  }

  static String allWaiting() {
    return "Look for a message that is never sent. If no message between nodes has ever arrived,"
        + " choose the network interface (UCX_NET_DEVICES, FI_TCP_IFACE or Open MPI's"
        + " btl_tcp_if_include).";
  }

  static String finalizing() {
    return "Every rank has finished its work, so see whether the output is whole before you cancel the"
        + " job. Look for a request or a file that was left open, or a library's clean-up that hangs:"
        + " `gdb -p PID -batch -ex bt` shows the frames inside MPI.";
  }

  static String fileSystem(String where) {
    return "Check the mounted file systems and the kernel log on " + where + ".";
  }

  static String absent() {
    return "This may be a long serial section or checkpoint. If none is due, cancel the job, or first"
        + " look at its variables with `gdb -p PID`.";
  }
}

package org.laggard.agent;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A directory tree laid out as the kernel lays out /proc and /sys. */
public record FakeKernel(Path root) {
  public void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  /** CPU n shares its core with CPU n + cores, as on Intel's and AMD's servers. */
  public void cpus(int cores, int threadsPerCore) throws IOException {
    var stat = new StringBuilder("cpu  0 0 0 0 0 0 0 0\n");
    for (int cpu = 0; cpu < cores * threadsPerCore; cpu++) {
      int core = cpu % cores;
      stat.append("cpu" + cpu + " 0 0 0 0 0 0 0 0\n");
      write(
          "sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list",
          threadsPerCore == 1 ? core + "\n" : core + "," + (core + cores) + "\n");
    }
    write("proc/stat", stat.toString());
  }

  /** A sleeping process that holds the lock on a rank's file. */
  public void process(int pid, FakeRank rank, int threads, String allowedCpus) throws IOException {
    state(pid, 'S', threads, 0);
    write("proc/" + pid + "/status", "Name:\ta\nCpus_allowed_list:\t" + allowedCpus + "\n");
    lock(pid, (Long) Files.getAttribute(rank.path(), "unix:dev"), rank);
  }

  public void state(int pid, char state, int threads, int cpuSeconds) throws IOException {
    write(
        "proc/" + pid + "/stat",
        "%d (a) %c 1 7 7 0 -1 4194304 90 0 0 0 %d 0 0 0 20 0 %d 0 1000 0\n"
            .formatted(pid, state, 100 * cpuSeconds, threads));
  }

  /** A lock on the file that has the inode number of this rank's, on that device. */
  public void lock(int pid, long device, FakeRank rank) throws IOException {
    long minor = (device & 0xff) | ((device >> 12) & 0xfff00);
    String line =
        "1: POSIX  ADVISORY  WRITE %d %02x:%02x:%s 0 EOF\n"
            .formatted(
                pid, (device >> 8) & 0xfff, minor, Files.getAttribute(rank.path(), "unix:ino"));
    Files.writeString(root.resolve("proc/locks"), line, CREATE, APPEND);
  }
}

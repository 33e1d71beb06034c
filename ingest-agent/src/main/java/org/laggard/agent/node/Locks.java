package org.laggard.agent.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.laggard.agent.files.FileStatus;

/**
 * Who held which write lock when this was made. The pid inside a file is only its owner's word, and
 * in a container it is another number than here.
 */
public final class Locks {
  private static final int MAX_LOCKS_READ = 200_000;
  private static final Pattern WRITE_LOCK =
      Pattern.compile(
          "\\d+: POSIX +ADVISORY +WRITE +(\\d{1,9}) (\\p{XDigit}{1,7}):(\\p{XDigit}{1,7}):(\\d+) ");

  private final KernelFiles kernel;

  /** By {@code major:minor:inode}, in decimal. Each file system numbers its inodes anew. */
  private final Map<String, Integer> holders = new HashMap<>();

  private final Map<Long, String> fileSystemsByDevice = new HashMap<>();

  public Locks(KernelFiles kernel) {
    this.kernel = kernel;
    try (Stream<String> lines = Files.lines(kernel.path("/proc/locks"))) {
      lines
          .limit(MAX_LOCKS_READ)
          .map(WRITE_LOCK::matcher)
          .filter(Matcher::lookingAt)
          .forEach(this::add);
    } catch (IOException e) {
      holders.clear();
    }
  }

  /** 0 if there is none. */
  public int holderOf(Path path, FileStatus file) {
    String fileSystem =
        fileSystemsByDevice.computeIfAbsent(file.device(), device -> fileSystem(path, device));
    return holders.getOrDefault(fileSystem + ":" + Long.toUnsignedString(file.inode()), 0);
  }

  private void add(Matcher lock) {
    int major = Integer.parseInt(lock.group(2), 16);
    int minor = Integer.parseInt(lock.group(3), 16);
    holders.put(major + ":" + minor + ":" + lock.group(4), Integer.valueOf(lock.group(1)));
  }

  /** Btrfs and overlayfs show files on devices that no mount has, but list locks by the mount's. */
  private String fileSystem(Path path, long device) {
    String shown = ((device >> 8) & 0xfff) + ":" + ((device & 0xff) | ((device >> 12) & 0xfff00));
    String real = realName(path);
    String nearest = shown;
    int longest = 0;
    for (String line : kernel.text("/proc/self/mountinfo").lines().toList()) {
      String[] fields = line.split(" ", 6);
      if (fields.length < 6) {
        continue;
      } else if (fields[2].equals(shown)) {
        return shown;
      }
      String folder = fields[4].equals("/") ? "/" : fields[4].replace("\\040", " ") + "/";
      if (real.startsWith(folder) && folder.length() >= longest) {
        nearest = fields[2];
        longest = folder.length();
      }
    }
    return nearest;
  }

  private static String realName(Path path) {
    try {
      return path.toRealPath().toString();
    } catch (IOException e) {
      return path.toString();
    }
  }
}

package org.laggard.analysis.detect.io;

/** Arithmetic on file calls. */
final class Work {
  private Work() {}

  static FileWork plus(FileWork some, FileWork more) {
    return new FileWork(
        some.getCalls() + more.getCalls(),
        some.getBytes() + more.getBytes(),
        some.getSeconds() + more.getSeconds());
  }

  static FileWork minus(FileWork all, FileWork some) {
    return new FileWork(
        all.getCalls() - some.getCalls(),
        all.getBytes() - some.getBytes(),
        all.getSeconds() - some.getSeconds());
  }

  /**
   * The longest that this work would take on the storage that did the other. A call costs some time
   * and each byte some more. In whatever parts, the sum grows no faster than the calls or the bytes
   * do, so calls of different sizes can be compared.
   */
  static double expectedSeconds(FileWork work, FileWork norm) {
    return norm.getSeconds()
        * Math.max(
            work.getCalls() / norm.getCalls(), work.getBytes() / Math.max(1, norm.getBytes()));
  }
}

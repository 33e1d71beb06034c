package org.laggard.agent.doctor;

/**
 * The outcome of one check.
 *
 * @param fix empty when there is nothing to do
 */
record Check(Level level, String subject, String finding, String fix) {
  enum Level {
    OK,
    WARN,
    FAIL
  }

  static Check ok(String subject, String finding) {
    return new Check(Level.OK, subject, finding, "");
  }

  static Check warn(String subject, String finding, String fix) {
    return new Check(Level.WARN, subject, finding, fix);
  }

  static Check fail(String subject, String finding, String fix) {
    return new Check(Level.FAIL, subject, finding, fix);
  }
}

package org.laggard.report.content;

import org.laggard.schemas.Severity;

/** How a statement should strike its reader. Colour may repeat it, but the words always say it. */
public enum Tone {
  PLAIN,
  GOOD,
  UNSURE,
  INFO,
  WARNING,
  CRITICAL;

  public static Tone of(Severity severity) {
    return switch (severity) {
      case CRITICAL -> CRITICAL;
      case WARNING -> WARNING;
      case INFO -> INFO;
      case UNKNOWN -> UNSURE;
    };
  }
}

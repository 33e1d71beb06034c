package org.laggard.agent.log;

import java.util.regex.Pattern;

/** Users' text ends up on operators' terminals, where control characters are commands. */
public final class PlainText {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private PlainText() {}

  public static String of(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }
}

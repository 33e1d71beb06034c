package org.laggard.agent.code;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.agent.log.PlainText;

/** Turns symbols into the names that stand in the source. */
final class FunctionNames {
  private static final int LONGEST = 100;

  /** What a compiler appends to its copies and parts of a function. */
  private static final Pattern COPY =
      Pattern.compile(
          "(\\.(constprop|isra|part|cold|lto_priv|llvm|_omp_fn)|@| \\[clone ).*|\\.\\d+$");

  private static final Pattern IN_MODULE = Pattern.compile("__(\\w+)_MOD_(\\w+)|(\\w+)_mp_(\\w+)_");
  private static final Pattern EXTERNAL = Pattern.compile("[a-z][a-z0-9_]*[a-z0-9]_");
  private static final Pattern OPERATOR = Pattern.compile("operator(\\(\\)|[^\\w (]+| [\\w ]+)");

  private FunctionNames() {}

  /** A C++ symbol has been demangled. */
  static String of(String symbol) {
    String name = COPY.matcher(symbol).replaceFirst("");
    Matcher member = IN_MODULE.matcher(name);
    if (member.matches()) {
      name = member.group(member.group(2) != null ? 2 : 4);
    } else if (EXTERNAL.matcher(name).matches()) {
      name = name.substring(0, name.length() - 1);
    } else if (name.equals("MAIN__")) {
      name = "main program";
    } else if (name.indexOf('(') >= 0) {
      name = withoutTypes(name.replace("(anonymous namespace)::", ""));
    }
    return shortened(name.isEmpty() ? symbol : name);
  }

  /** Keeps the end, which says most. */
  static String shortened(String text) {
    return PlainText.of(
        text.length() <= LONGEST ? text : "..." + text.substring(text.length() - LONGEST));
  }

  /** Without its result, its parameters and its templates' arguments. */
  private static String withoutTypes(String signature) {
    var name = new StringBuilder();
    Matcher operator = OPERATOR.matcher(signature);
    int depth = 0;
    int at = 0;
    while (at < signature.length()) {
      char next = signature.charAt(at);
      if (next == 'o' && operator.region(at, signature.length()).lookingAt()) {
        name.append(depth == 0 ? operator.group() : "");
        at = operator.end();
        continue;
      }
      if (next == '(' || next == '<') {
        depth++;
      } else if (next == ')' || next == '>') {
        depth--;
      } else if (depth == 0 && next == ' ') {
        if (signature.lastIndexOf('(') < at) {
          break; // Only qualifiers follow.
        }
        name.setLength(0);
      } else if (depth == 0) {
        name.append(next);
      }
      at++;
    }
    return name.toString();
  }
}

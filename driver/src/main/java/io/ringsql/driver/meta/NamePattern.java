package io.ringsql.driver.meta;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The patterns that {@code DatabaseMetaData} takes: LIKE, with a backslash as the escape. */
final class NamePattern {
  private NamePattern() {}

  /** A null pattern matches every name. */
  static boolean matches(@Nullable String pattern, String name) {
    if (pattern == null) {
      return true;
    }
    int[] wanted = pattern.codePoints().toArray();
    int[] actual = name.codePoints().toArray();
    int p = 0;
    int n = 0;
    // Only the latest % need ever be tried again, which keeps the time from being exponential.
    int afterPercent = -1;
    int retryFrom = 0;
    while (n < actual.length) {
      boolean escaped = p + 1 < wanted.length && wanted[p] == '\\';
      if (p < wanted.length && wanted[p] == '%') {
        afterPercent = ++p;
        retryFrom = n;
      } else if (p < wanted.length
          && (wanted[p] == '_' || wanted[escaped ? p + 1 : p] == actual[n])) {
        p += escaped ? 2 : 1;
        n++;
      } else if (afterPercent >= 0) {
        p = afterPercent;
        n = ++retryFrom;
      } else {
        return false;
      }
    }
    return Arrays.stream(wanted, p, wanted.length).allMatch(rest -> rest == '%');
  }
}

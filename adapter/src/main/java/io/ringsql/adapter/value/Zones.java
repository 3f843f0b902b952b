package io.ringsql.adapter.value;

import com.google.common.collect.Maps;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds time zones by name. */
public final class Zones {
  private static final Map<String, String> IDS_BY_UPPER_CASE =
      Maps.uniqueIndex(ZoneId.getAvailableZoneIds(), id -> id.toUpperCase(Locale.ROOT));

  /** A POSIX zone without rules for summer. Its offset counts westward. */
  private static final Pattern POSIX =
      Pattern.compile(
          "(?:[A-Za-z]{3,}+|<[\\w+-]++>)?([+-]?)(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?))?)?");

  private Zones() {}

  /**
   * Reads a zone as Java writes it, in any letter case. Here {@code +05:30} is east of Greenwich.
   */
  public static Optional<ZoneId> ofId(String id) {
    String upperCase = id.toUpperCase(Locale.ROOT);
    try {
      return Optional.of(ZoneId.of(IDS_BY_UPPER_CASE.getOrDefault(upperCase, upperCase)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Reads a zone as PostgreSQL does. Here {@code '+05:30'} and {@code 'UTC+5'} are west. */
  public static ZoneId named(String name) {
    Matcher posix = POSIX.matcher(name);
    if (!posix.matches() || IDS_BY_UPPER_CASE.containsKey(name.toUpperCase(Locale.ROOT))) {
      return ofId(name).orElseThrow(() -> unknown(name));
    }
    int sign = posix.group(1).equals("-") ? 1 : -1;
    try {
      return ZoneOffset.ofHoursMinutesSeconds(
          sign * number(posix, 2), sign * number(posix, 3), sign * number(posix, 4));
    } catch (DateTimeException e) {
      throw unknown(name);
    }
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static RingSqlException unknown(String name) {
    return SqlState.INVALID_ARGUMENT.error("%s is not a time zone", ValueText.excerpt(name));
  }
}

package io.ringsql.adapter.type.value;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds time zones by name, and instants by what a zone's clocks show. */
public final class Zones {
  private static final Map<String, String> IDS_BY_UPPER_CASE =
      Maps.uniqueIndex(ZoneId.getAvailableZoneIds(), id -> id.toUpperCase(Locale.ROOT));

  /** A POSIX zone without rules for summer. Its offset counts westward. */
  private static final Pattern POSIX =
      Pattern.compile(
          "(?:[A-Za-z]{3,}+|<[\\w:+-]++>)?([+-]?)(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?))?)?");

  /** The common abbreviations, with the offsets that PostgreSQL gives them. */
  private static final Map<String, String> ABBREVIATIONS =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "UTC=Z UT=Z GMT=Z Z=Z ZULU=Z WET=Z BST=+1 CET=+1 CEST=+2 MET=+1 MEST=+2 EET=+2 EEST=+3 MSK=+3"
                  + " WAT=+1 SAST=+2 EAT=+3 PKT=+5 HKT=+8 SGT=+8 JST=+9 KST=+9 AWST=+8 ACST=+09:30 ACDT=+10:30"
                  + " AEST=+10 AEDT=+11 NZST=+12 NZDT=+13 HST=-10 AKST=-9 AKDT=-8 PST=-8 PDT=-7 MST=-7 MDT=-6"
                  + " CST=-6 CDT=-5 EST=-5 EDT=-4 AST=-4 ADT=-3 NST=-03:30 NDT=-02:30");

  private static final DateTimeFormatter SHORT_NAME = DateTimeFormatter.ofPattern("z", Locale.US);

  private Zones() {}

  /**
   * Returns when a zone's clocks show a time. As in PostgreSQL, a time that they skip is read by
   * the offset before the change, and one that they show twice by the offset after it.
   */
  public static ZonedDateTime resolve(LocalDateTime shown, ZoneId zone) {
    return shown.atZone(zone).withLaterOffsetAtOverlap();
  }

  public static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }

  /**
   * Returns a name such as EDT, LMT before standard time began, or else an offset such as +0545.
   */
  public static String abbreviation(ZonedDateTime time) {
    ZoneRules rules = time.getZone().getRules();
    if (!rules.isFixedOffset() && rules.previousTransition(time.toInstant().plusNanos(1)) == null) {
      return "LMT";
    }
    String name = isUtc(time.getZone()) ? "UTC" : SHORT_NAME.format(time);
    return time.getOffset().equals(abbreviated(name))
        ? name
        : DateTimeFormatter.ofPattern("x").format(time);
  }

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

  /**
   * Reads the zone of AT TIME ZONE. Here {@code CET} is always +01, where a session's has summers.
   */
  public static ZoneId inExpression(String name) {
    ZoneOffset offset = abbreviated(name);
    return offset == null ? named(name) : offset;
  }

  /** Returns the zone that is this far east of Greenwich. */
  public static ZoneId ofOffset(Interval offset) {
    Duration time = offset.time();
    if (!offset.equals(Interval.of(time))
        || time.abs().toSeconds() > ZoneOffset.MAX.getTotalSeconds()) {
      throw unknown(offset.toString());
    }
    return ZoneOffset.ofTotalSeconds((int) time.toSeconds());
  }

  /** Reads the offset or the zone that ends a timestamp's text. */
  public static ZoneId ofTimestamp(String zone) {
    if (zone.startsWith("+") || zone.startsWith("-")) {
      return ZoneOffset.of(zone.replaceFirst("^([+-])(\\d(:|\\d\\d$))", "$10$2"));
    }
    ZoneId named = inExpression(zone);
    if (POSIX.matcher(zone).matches() && !isUtc(named)) {
      throw SqlState.INVALID_DATETIME.error(
          "The zone %s is east of Greenwich to some programs and west to others. Write its offset alone, as in +02 for east",
          ValueText.excerpt(zone));
    }
    return named;
  }

  /** Reads a zone as PostgreSQL does. Here {@code '+05:30'} and {@code 'UTC+5'} are west. */
  public static ZoneId named(String name) {
    Matcher posix = POSIX.matcher(name);
    if (!posix.matches()) {
      String id = IDS_BY_UPPER_CASE.get(name.toUpperCase(Locale.ROOT));
      ZoneId zone = id == null ? abbreviated(name) : ZoneId.of(id);
      if (zone == null) {
        throw unknown(name);
      }
      return zone;
    }
    int sign = posix.group(1).equals("-") ? 1 : -1;
    try {
      return ZoneOffset.ofHoursMinutesSeconds(
          sign * number(posix, 2), sign * number(posix, 3), sign * number(posix, 4));
    } catch (DateTimeException e) {
      throw unknown(name);
    }
  }

  private static @Nullable ZoneOffset abbreviated(String name) {
    String offset = ABBREVIATIONS.get(name.toUpperCase(Locale.ROOT));
    return offset == null ? null : ZoneOffset.of(offset);
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static RingSqlException unknown(String name) {
    return SqlState.INVALID_ARGUMENT.error("%s is not a time zone", ValueText.excerpt(name));
  }
}

package io.ringsql.adapter.session.settings;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.Zones;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text given for each property, read as the type that the property has. */
final class PropertyValues {
  private static final Pattern QUANTITY = Pattern.compile("([0-9]{1,18})\\s*([a-z]*)");
  private static final Map<String, Long> MILLISECONDS_IN =
      Map.of("ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);
  private static final Map<String, Long> BYTES_IN = byteUnits();

  private final Map<Property, String> given;

  PropertyValues(Map<Property, String> given) {
    this.given = given;
  }

  /** Returns the value or else the default. Tools send empty text for a field left blank. */
  @Nullable String text(Property property) {
    String value = given.get(property);
    return value == null || value.isEmpty() ? property.defaultValue() : value;
  }

  boolean flag(Property property) {
    return Boolean.parseBoolean(chosen(property));
  }

  <E extends Enum<E>> E choice(Property property, Class<E> type) {
    return Enum.valueOf(type, chosen(property).toUpperCase(Locale.ROOT));
  }

  Duration duration(Property property) {
    // The bound keeps a deadline in nanoseconds from overflowing.
    String expected = "a time from 1ms to 24h, such as 30s or 500ms";
    return Duration.ofMillis(
        quantity(property, MILLISECONDS_IN, 1, Duration.ofDays(1).toMillis(), expected));
  }

  ZoneId zone(Property property) {
    String value = requireNonNull(text(property));
    return Zones.ofId(value.strip())
        .orElseThrow(() -> property.badValue(value, "a zone such as UTC, Europe/Paris or +05:30"));
  }

  long countLimit(Property property) {
    return quantity(property, Map.of("", 1L), 1, Long.MAX_VALUE, "a whole number above zero");
  }

  long byteLimit(Property property) {
    return quantity(property, BYTES_IN, 1, Long.MAX_VALUE, "a size above zero, such as 256MB");
  }

  /** Reads a size that may be zero. */
  long size(Property property) {
    return quantity(property, BYTES_IN, 0, Long.MAX_VALUE, "0, or a size such as 10GB");
  }

  static String sizeText(long size) {
    return size == 0 ? "0" : inLargestUnit(size, BYTES_IN, "GB", "MB", "KB", "B");
  }

  static String durationText(Duration duration) {
    return inLargestUnit(duration.toMillis(), MILLISECONDS_IN, "h", "m", "s", "ms");
  }

  static String countLimitText(long limit) {
    return limit == Long.MAX_VALUE ? "" : Long.toString(limit);
  }

  static String byteLimitText(long limit) {
    return limit == Long.MAX_VALUE ? "" : sizeText(limit);
  }

  private static String inLargestUnit(long amount, Map<String, Long> units, String... names) {
    for (String name : names) {
      long unit = requireNonNull(units.get(name.toLowerCase(Locale.ROOT)));
      if (amount % unit == 0) {
        return amount / unit + name;
      }
    }
    throw new IllegalArgumentException("The last unit must be 1");
  }

  private String chosen(Property property) {
    String value = requireNonNull(text(property));
    List<String> choices = property.choices();
    return choices.stream()
        .filter(value.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> property.badValue(value, "one of " + String.join(", ", choices)));
  }

  /** Reads a number with a unit. No value at all means {@code maximum}. */
  private long quantity(
      Property property, Map<String, Long> units, long minimum, long maximum, String expected) {
    String value = text(property);
    if (value == null) {
      return maximum;
    }
    Matcher quantity = QUANTITY.matcher(value.strip().toLowerCase(Locale.ROOT));
    Long unit = quantity.matches() ? units.get(quantity.group(2)) : null;
    long number = unit == null ? 0 : Long.parseLong(quantity.group(1));
    if (unit == null || number < minimum || number > maximum / unit) {
      throw property.badValue(value, expected);
    }
    return number * unit;
  }

  private static Map<String, Long> byteUnits() {
    Map<String, Long> units = new HashMap<>(Map.of("", 1L, "b", 1L));
    long size = 1;
    for (String prefix : List.of("k", "m", "g")) {
      size *= 1024;
      for (String suffix : List.of("", "b", "ib")) {
        units.put(prefix + suffix, size);
      }
    }
    return Map.copyOf(units);
  }
}

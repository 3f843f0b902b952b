package io.ringsql.adapter.parse.statement;

import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.session.settings.PostgresParameter;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.IntervalText;
import io.ringsql.adapter.type.value.IntervalUnit;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The values that SET takes and SHOW gives. They are those of a URL, except that zones and booleans
 * are written as in PostgreSQL. SET takes whatever SHOW gives.
 */
public final class SettingSyntax {
  private static final Pattern HOURS =
      Pattern.compile("[+-]?(\\d{1,9}(\\.\\d{0,20})?|\\.\\d{1,20})");
  private static final BigDecimal SECONDS_PER_HOUR = BigDecimal.valueOf(3600);

  private SettingSyntax() {}

  public static SqlStatement.SetProperty set(Property property, String written) {
    if (written.isBlank() && (property.defaultValue() != null || property == Property.KEYSPACE)) {
      throw property.badValue(written, "a value, or DEFAULT");
    }
    String value =
        switch (property) {
          case TIME_ZONE -> zone(written.strip()).getId();
          case READ_ONLY, PUSHDOWN -> flag(property, written);
          default -> written;
        };
    // So that a bad value fails when the statement is prepared.
    Settings checked = Settings.DEFAULTS.with(property, value);
    return new SqlStatement.SetProperty(property, checked.text(property));
  }

  public static SqlStatement use(String keyspace) {
    return set(Property.KEYSPACE, Names.quoteIfNeeded(keyspace));
  }

  /** Reads {@code SET TIME ZONE INTERVAL}, whose text is cut to the {@code last} unit. */
  public static SqlStatement setOffset(String interval, IntervalUnit last) {
    ZoneOffset offset =
        (ZoneOffset) Zones.ofOffset(IntervalText.parse(interval, IntervalUnit.HOUR, last));
    int seconds = offset.getTotalSeconds();
    int unit =
        switch (last) {
          case HOUR -> 3600;
          case MINUTE -> 60;
          default -> 1;
        };
    return new SqlStatement.SetProperty(
        Property.TIME_ZONE, ZoneOffset.ofTotalSeconds(seconds - seconds % unit).getId());
  }

  public static SqlStatement reset(Property property) {
    return new SqlStatement.ResetProperties(List.of(property));
  }

  /** Returns the text of an identifier in a value. Only a name keeps its quotes. */
  public static String word(Property property, String identifier) {
    return property == Property.KEYSPACE || property == Property.SCAN_TABLES
        ? Names.quoteIfNeeded(identifier)
        : identifier;
  }

  /** Reads the values of SET. Those of {@code search_path} are names, even in single quotes. */
  public static SqlStatement setParameter(String name, List<String> items) {
    boolean areNames = name.equals(PostgresParameter.SEARCH_PATH.key());
    if (items.size() > 1
        && !areNames
        && !name.equalsIgnoreCase(PostgresParameter.DATE_STYLE.key())) {
      throw SqlState.INVALID_ARGUMENT.error("SET %s takes only one value", name);
    }
    return new SqlStatement.SetParameter(
        name,
        String.join(", ", areNames ? items.stream().map(Names::quoteIfNeeded).toList() : items));
  }

  public static SqlStatement show(String name) {
    return PostgresParameter.find(name).isEmpty() && Property.find(name).isPresent()
        ? new SqlStatement.ShowProperty(Property.ofSession(name))
        : new SqlStatement.ShowParameter(name);
  }

  private static ZoneId zone(String text) {
    if (!HOURS.matcher(text).matches()) {
      return Zones.named(text);
    }
    BigDecimal seconds = new BigDecimal(text).multiply(SECONDS_PER_HOUR);
    return Zones.ofOffset(Interval.of(Duration.ofSeconds(seconds.longValue())));
  }

  private static String flag(Property property, String text) {
    try {
      return Conversions.convert(text, Boolean.class, ZoneOffset.UTC).toString();
    } catch (RingSqlException e) {
      throw property.badValue(text, "true or false");
    }
  }
}

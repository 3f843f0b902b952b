package io.ringsql.adapter.session.settings;

import static io.ringsql.adapter.session.settings.PostgresParameter.APPLICATION_NAME;
import static io.ringsql.adapter.session.settings.PostgresParameter.CLIENT_ENCODING;
import static io.ringsql.adapter.session.settings.PostgresParameter.CLIENT_MIN_MESSAGES;
import static io.ringsql.adapter.session.settings.PostgresParameter.DATE_STYLE;
import static io.ringsql.adapter.session.settings.PostgresParameter.DEFAULT_TRANSACTION_READ_ONLY;
import static io.ringsql.adapter.session.settings.PostgresParameter.IDLE_IN_TRANSACTION_SESSION_TIMEOUT;
import static io.ringsql.adapter.session.settings.PostgresParameter.INTEGER_DATETIMES;
import static io.ringsql.adapter.session.settings.PostgresParameter.INTERVAL_STYLE;
import static io.ringsql.adapter.session.settings.PostgresParameter.IN_HOT_STANDBY;
import static io.ringsql.adapter.session.settings.PostgresParameter.IS_SUPERUSER;
import static io.ringsql.adapter.session.settings.PostgresParameter.SEARCH_PATH;
import static io.ringsql.adapter.session.settings.PostgresParameter.SERVER_ENCODING;
import static io.ringsql.adapter.session.settings.PostgresParameter.SERVER_VERSION;
import static io.ringsql.adapter.session.settings.PostgresParameter.SESSION_AUTHORIZATION;
import static io.ringsql.adapter.session.settings.PostgresParameter.STANDARD_CONFORMING_STRINGS;
import static io.ringsql.adapter.session.settings.PostgresParameter.STATEMENT_TIMEOUT;
import static io.ringsql.adapter.session.settings.PostgresParameter.TIME_ZONE;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's settings by PostgreSQL's names. Those are {@link PostgresParameter}'s, the session's
 * properties, and any name with a dot in it, under which an application keeps text of its own.
 */
public final class PostgresSettings {
  /** Bounds the memory that a client's own parameters take. */
  private static final int MAX_PARAMETERS = 256;

  private static final int MAX_CHARACTERS = 16_384;

  private static final List<PostgresParameter> REPORTED =
      List.of(
          APPLICATION_NAME,
          CLIENT_ENCODING,
          DATE_STYLE,
          DEFAULT_TRANSACTION_READ_ONLY,
          IN_HOT_STANDBY,
          INTEGER_DATETIMES,
          INTERVAL_STYLE,
          IS_SUPERUSER,
          SERVER_ENCODING,
          SERVER_VERSION,
          SESSION_AUTHORIZATION,
          STANDARD_CONFORMING_STRINGS,
          TIME_ZONE);

  /**
   * A row of {@code pg_settings}.
   *
   * @param setting a number of {@code unit}s, if there is a unit
   * @param type {@code bool}, {@code integer} or {@code string}
   */
  public record Entry(
      String name,
      String setting,
      @Nullable String unit,
      String type,
      String description,
      boolean readOnly,
      String bootValue) {}

  private PostgresSettings() {}

  /** Returns a value as SHOW gives it, or null if nothing has this name. */
  public static @Nullable String find(Settings settings, String name) {
    return PostgresParameter.find(name)
        .map(parameter -> value(settings, parameter))
        .or(() -> Property.find(name).filter(Property::isOfSession).map(settings::shown))
        .orElse(settings.parameters().get(name.toLowerCase(Locale.ROOT)));
  }

  public static String value(Settings settings, PostgresParameter parameter) {
    String set = settings.parameters().get(parameter.storedKey());
    String keyspace = settings.keyspace();
    return switch (parameter) {
      case TIME_ZONE -> settings.shown(Property.TIME_ZONE);
      case SESSION_AUTHORIZATION -> settings.text(Property.USER);
      case IS_SUPERUSER -> settings.rights().writesAll() ? "on" : "off";
      case DEFAULT_TRANSACTION_READ_ONLY -> settings.readOnly() ? "on" : "off";
      case TRANSACTION_READ_ONLY -> settings.readOnly() || set != null ? "on" : "off";
      case SEARCH_PATH ->
          set != null
              ? set
              : keyspace == null || keyspace.equals(Schema.DEFAULT_KEYSPACE)
                  ? parameter.defaultValue()
                  : Names.quoteIfNeeded(keyspace);
      default -> set == null ? parameter.defaultValue() : set;
    };
  }

  /**
   * Returns the parameters that PostgreSQL tells its client of, at the start and as they change.
   */
  public static Map<String, String> reported(Settings settings) {
    Map<String, String> reported = new LinkedHashMap<>();
    REPORTED.forEach(parameter -> reported.put(parameter.key(), value(settings, parameter)));
    return reported;
  }

  /** Returns PostgreSQL's parameters and the session's properties, by name. */
  public static List<Entry> all(Settings settings) {
    Stream<Entry> properties =
        Property.ofSession().stream()
            .filter(property -> property != Property.TIME_ZONE)
            .map(
                property ->
                    new Entry(
                        property.key(),
                        settings.shown(property),
                        null,
                        "string",
                        property.description(),
                        false,
                        Settings.DEFAULTS.shown(property)));
    return Stream.concat(
            Arrays.stream(PostgresParameter.values()).map(each -> entry(settings, each)),
            properties)
        .sorted(Comparator.comparing(Entry::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  private static Entry entry(Settings settings, PostgresParameter parameter) {
    boolean isTime = parameter.kind() == PostgresParameter.Kind.TIME;
    String boot = parameter.defaultValue();
    return new Entry(
        parameter.key(),
        isTime ? Long.toString(time(settings, parameter).toMillis()) : value(settings, parameter),
        isTime ? "ms" : null,
        boot.matches("on|off") ? "bool" : boot.matches("\\d+") ? "integer" : "string",
        parameter.description(),
        parameter.kind() == PostgresParameter.Kind.FIXED,
        boot);
  }

  /** Returns zero for no limit. */
  public static Duration statementTimeout(Settings settings) {
    return time(settings, STATEMENT_TIMEOUT);
  }

  /** Returns zero for no limit. */
  public static Duration idleInTransactionTimeout(Settings settings) {
    return time(settings, IDLE_IN_TRANSACTION_SESSION_TIMEOUT);
  }

  private static Duration time(Settings settings, PostgresParameter parameter) {
    String set =
        settings.parameters().isEmpty() ? null : settings.parameters().get(parameter.storedKey());
    return set == null
        ? Duration.ZERO
        : Duration.ofMillis(ParameterValues.milliseconds(parameter, set));
  }

  public static boolean showsWarnings(Settings settings) {
    return !value(settings, CLIENT_MIN_MESSAGES).equals("error");
  }

  /** Returns the names in {@code search_path}, with the user's for {@code $user}. */
  public static List<String> searchPath(Settings settings) {
    return ParameterValues.names(value(settings, SEARCH_PATH)).stream()
        .map(name -> name.equals("$user") ? settings.text(Property.USER) : name)
        .toList();
  }

  /** Returns a value as SHOW would give it. Fails if the parameter does not take it. */
  public static String checked(PostgresParameter parameter, String value) {
    return ParameterValues.checked(parameter, value);
  }

  /**
   * Returns a copy with a parameter set that is no property, or if {@code value} is null, as it is
   * in {@code initial}.
   */
  public static Settings with(
      Settings settings, String name, @Nullable String value, Settings initial) {
    String key = name.toLowerCase(Locale.ROOT);
    PostgresParameter known = PostgresParameter.find(name).orElse(null);
    if (known == null && !key.matches("[^.]++\\..++")) {
      throw unknown(name);
    } else if (known != null && known.kind() == PostgresParameter.Kind.FIXED) {
      throw ParameterValues.fixed(known);
    } else if (value == null) {
      return settings.withParameter(key, initial.parameters().get(key));
    } else if (known == SESSION_AUTHORIZATION) {
      if (!value.equals(settings.user())) {
        throw SqlState.NOT_PERMITTED.error("A session cannot change its user. Connect again");
      }
      return settings;
    } else if (key.length() + value.length() > MAX_CHARACTERS
        || (settings.parameters().size() >= MAX_PARAMETERS
            && !settings.parameters().containsKey(key))) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A session keeps at most %d parameters, of %,d characters each",
          MAX_PARAMETERS, MAX_CHARACTERS);
    }
    return settings.withParameter(key, known == null ? value : checked(known, value));
  }

  public static RingSqlException unknown(String name) {
    return SqlState.NO_SUCH_OBJECT.error(
        "There is no parameter %s%s",
        ValueText.excerpt(name),
        NearMisses.suggestion(
            name,
            all(Settings.DEFAULTS).stream()
                .map(entry -> entry.name().toLowerCase(Locale.ROOT))
                .toList()));
  }
}

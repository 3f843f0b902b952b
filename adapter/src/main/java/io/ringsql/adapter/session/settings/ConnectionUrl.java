package io.ringsql.adapter.session.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL together with its properties. No error quotes a part that may be a password.
 *
 * @param displayUrl the URL without its passwords
 * @param sessionProperties the session properties that were given, to be sent to a server
 */
public record ConnectionUrl(
    StoreTarget target,
    Settings settings,
    String displayUrl,
    Map<Property, String> sessionProperties) {
  private static final String PREFIX = "jdbc:ringsql:";
  private static final String EMBEDDED = "embedded:";
  private static final String MEMORY = "memory:";
  private static final String HOST = "(?:[\\w.-]++|\\[[\\w:.%]++])(?::[0-9]++)?";
  private static final Pattern NETWORKED =
      Pattern.compile("(\\w+)://(" + HOST + "(?:," + HOST + ")*+)(?:/([^/;@=&]*))?");
  private static final Pattern MISPLACED_PROPERTY = Pattern.compile("[;&]\\w+=");
  private static final List<Property> STORE_OPTIONS =
      List.of(
          Property.USER,
          Property.PASSWORD,
          Property.TRUSTSTORE,
          Property.TRUSTSTORE_PASSWORD,
          Property.DATACENTER);

  public static boolean accepts(String url) {
    return url.startsWith(PREFIX);
  }

  /** Parses a URL. Properties in the URL override those in {@code properties}. */
  public static ConnectionUrl parse(String url, Properties properties) {
    if (!accepts(url)) {
      throw malformed();
    }
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    String address = parts[0];
    GivenProperties passed = GivenProperties.of(properties);
    Map<Property, String> given = passed.known();
    StringJoiner shown = new StringJoiner("&", "?", "").setEmptyValue("");

    String scheme;
    String location;
    Matcher networked = NETWORKED.matcher(address);
    if (address.startsWith(EMBEDDED)) {
      scheme = "embedded";
      location = folder(localName(address.substring(EMBEDDED.length())));
    } else if (address.startsWith(MEMORY)) {
      scheme = "memory";
      location = localName(address.substring(MEMORY.length()));
    } else if (networked.matches()) {
      scheme = networked.group(1);
      location = networked.group(2);
      if (networked.group(3) != null && !networked.group(3).isEmpty()) {
        given.put(Property.KEYSPACE, decode(Property.KEYSPACE, networked.group(3)));
      }
    } else {
      throw malformed();
    }
    if (parts.length > 1) {
      readQuery(parts[1], given, shown);
    }

    passed.checkNoNearMiss(given, NearMisses::refusal);

    PropertyValues values = new PropertyValues(given);
    StoreTarget target = new StoreTarget(scheme, location, storeOptions(values));
    Settings settings = Settings.of(values, Protocol.JDBC, null);
    given.entrySet().removeIf(entry -> !entry.getKey().isOfSession() || entry.getValue().isEmpty());
    return new ConnectionUrl(target, settings, PREFIX + address + shown, Map.copyOf(given));
  }

  /** Applies JDBC's default: unless a time zone is given, the session uses this JVM's. */
  public ConnectionUrl withJvmZoneByDefault() {
    if (sessionProperties.containsKey(Property.TIME_ZONE)) {
      return this;
    }
    String zone = ZoneId.systemDefault().getId();
    Map<Property, String> given = new HashMap<>(sessionProperties);
    given.put(Property.TIME_ZONE, zone);
    return new ConnectionUrl(
        target, settings.with(Property.TIME_ZONE, zone), displayUrl, Map.copyOf(given));
  }

  private static void readQuery(String query, Map<Property, String> given, StringJoiner shown) {
    boolean afterSecret = false;
    for (String pair : query.split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      Property property = Property.find(sides[0]).orElse(null);
      if (property == null) {
        throw unknownProperty(sides[0], afterSecret);
      }
      if (sides.length == 1) {
        throw SqlState.INVALID_PROPERTY.error("The URL gives no value for %s", property.key());
      }
      afterSecret = property.isSecret();
      if (!afterSecret) {
        checkNoMisplacedProperty(pair);
        shown.add(pair);
      }
      given.put(property, decode(property, sides[1]));
    }
  }

  private static RingSqlException unknownProperty(String name, boolean afterSecret) {
    String known = Arrays.stream(Property.values()).map(Property::key).collect(joining(", "));
    return afterSecret
        ? SqlState.INVALID_PROPERTY.error(
            "An unknown property follows a password in the URL. Write & in a password as %%26."
                + " The properties are %s",
            known)
        : SqlState.INVALID_PROPERTY.error(
            "Unknown property '%s' in the URL.%s The properties are %s",
            name, NearMisses.advice(name), known);
  }

  /** Leaves out options at their defaults, so that equivalent targets compare as equal. */
  private static Map<String, String> storeOptions(PropertyValues values) {
    Map<String, String> options = new HashMap<>();
    for (Property property : STORE_OPTIONS) {
      String value = values.text(property);
      if (value != null) {
        options.put(property.key().toLowerCase(Locale.ROOT), value);
      }
    }
    if (values.flag(Property.TLS)) {
      options.put(Property.TLS.key(), "true");
    }
    return options;
  }

  private static String localName(String name) {
    checkNoMisplacedProperty(name);
    if (name.isBlank()) {
      throw malformed();
    }
    return name;
  }

  private static String folder(String path) {
    try {
      return Path.of(path).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw SqlState.CANNOT_CONNECT.error(e, "Bad folder in the URL: %s", e.getReason());
    }
  }

  /** Rejects other drivers' {@code ;name=value}, which could put a password in a visible name. */
  private static void checkNoMisplacedProperty(String part) {
    if (MISPLACED_PROPERTY.matcher(part).find()) {
      throw SqlState.INVALID_PROPERTY.error("Properties in a URL are written as ?a=1&b=2");
    }
  }

  private static String decode(Property property, String value) {
    try {
      // A plus sign stands for a space only in web forms.
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException mayQuoteAPassword) {
      throw SqlState.INVALID_PROPERTY.error(
          "The URL's value for %s has a bad %% escape. Write %% as %%25", property.key());
    }
  }

  private static RingSqlException malformed() {
    return SqlState.CANNOT_CONNECT.error(
        "Malformed URL. Use jdbc:ringsql:embedded:DIR, jdbc:ringsql:memory:NAME or"
            + " jdbc:ringsql:ring://HOST:PORT[,HOST:PORT][/KEYSPACE], or the same with cassandra or avatica for ring,"
            + " with properties as ?a=1&b=2");
  }
}

package io.ringsql.adapter.session.settings;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every connection property. */
public enum Property {
  KEYSPACE("keyspace", null, "The keyspace in which unqualified tables are found"),
  USER("user", null, "The user to sign in as"),
  PASSWORD("password", null, "The user's password"),
  TLS("tls", "false", "Whether to encrypt traffic to the store"),
  TRUSTSTORE("truststore", null, "A file of the certificates that TLS trusts"),
  TRUSTSTORE_PASSWORD("truststorePassword", null, "The truststore's password"),
  DATACENTER("datacenter", null, "The local data centre; inferred by default"),
  TIMEOUT("timeout", "10s", "How long one request to the store may take, such as 30s or 500ms"),
  READ_ONLY("readOnly", "false", "Whether to refuse writes and DDL"),
  TIME_ZONE("timeZone", "UTC", "The zone of times that give none, such as Europe/Paris"),
  CONSISTENCY("consistency", "QUORUM", "How many replicas must answer a request"),
  WRITES("writes", "upsert", "Whether an INSERT overwrites a row, or fails on a key that exists"),
  FULL_SCAN("fullScan", "reject", "What happens to a query that would read a whole table"),
  SCAN_TABLES("scanTables", null, "Tables that queries may scan, such as air.airports,dim.*"),
  MAX_SCAN_ROWS("maxScanRows", null, "How many rows a scan may examine before it fails"),
  MAX_READ_ROWS("maxReadRows", null, "How many rows a statement may examine, in all its reads"),
  MAX_QUERY_MEMORY("maxQueryMemory", null, "How much memory a query may hold, such as 256MB"),
  MAX_SPILL("maxSpill", "10GB", "How much a query may write to temporary files; 0 for none"),
  PUSHDOWN("pushdown", "true", "Whether the store is given keys, filters and limits");

  private final String key;
  private final @Nullable String defaultValue;
  private final String description;

  Property(String key, @Nullable String defaultValue, String description) {
    this.key = key;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  /** Returns the property that has this key, in any letter case. */
  public static Optional<Property> find(String key) {
    return Arrays.stream(values()).filter(known -> known.key.equalsIgnoreCase(key)).findFirst();
  }

  /** Returns the properties that SET, RESET and SHOW take. */
  public static List<Property> ofSession() {
    return Arrays.stream(values()).filter(Property::isOfSession).toList();
  }

  /** Returns the property that SET, RESET or SHOW names. Fails unless it is a session property. */
  public static Property ofSession(String key) {
    Optional<Property> found = find(key);
    if (found.isEmpty()) {
      throw SqlState.INVALID_PROPERTY.error(
          "Unknown property %s.%s A session's properties are %s",
          ValueText.excerpt(key),
          NearMisses.advice(key),
          ofSession().stream().map(Property::key).collect(Collectors.joining(", ")));
    } else if (!found.get().isOfSession()) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s is given on connecting, and cannot be set or shown in a session", found.get().key);
    }
    return found.get();
  }

  public String key() {
    return key;
  }

  public @Nullable String defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }

  /** Returns the allowed values, or an empty list if there is no fixed set. */
  public List<String> choices() {
    return switch (this) {
      case TLS, READ_ONLY, PUSHDOWN -> List.of("true", "false");
      case CONSISTENCY -> Arrays.stream(ConsistencyLevel.values()).map(Enum::name).toList();
      case WRITES -> inLowerCase(WriteMode.values());
      case FULL_SCAN -> inLowerCase(ScanPolicy.values());
      default -> List.of();
    };
  }

  private static List<String> inLowerCase(Enum<?>[] choices) {
    return Arrays.stream(choices).map(choice -> choice.name().toLowerCase(Locale.ROOT)).toList();
  }

  /** Says whether this governs a connection's statements, as opposed to how it reaches a store. */
  boolean isOfSession() {
    return switch (this) {
      case USER, PASSWORD, TLS, TRUSTSTORE, TRUSTSTORE_PASSWORD, DATACENTER -> false;
      default -> true;
    };
  }

  /** Says whether the value must never be shown. */
  public boolean isSecret() {
    return this == PASSWORD || this == TRUSTSTORE_PASSWORD;
  }

  public RingSqlException badValue(String value, String expected) {
    return SqlState.INVALID_PROPERTY.error("Bad value '%s' for %s: use %s", value, key, expected);
  }
}

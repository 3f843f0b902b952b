package io.ringsql.adapter.session.settings;

import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.Rights;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The properties that belong to one connection, as opposed to the store client that it shares.
 *
 * @param keyspace where unqualified tables are found; null for the store's default
 * @param timeout how long one request to the store may take
 * @param maxScanRows rows that a scan may examine; {@link Long#MAX_VALUE} for no limit
 * @param maxReadRows rows that a statement may examine; {@link Long#MAX_VALUE} for no limit
 * @param maxQueryMemory bytes that a query may hold; {@link Long#MAX_VALUE} for no limit
 * @param maxSpill bytes of temporary files that a query may have at once
 * @param parameters those of {@link PostgresSettings} that were set, by their names in lower case
 * @param ceiling the loosest settings that a server allows, if it enforces its own
 */
public record Settings(
    @Nullable String keyspace,
    @Nullable String user,
    Duration timeout,
    boolean readOnly,
    ZoneId timeZone,
    ConsistencyLevel consistency,
    WriteMode writes,
    ScanPolicy fullScan,
    ScanTables scanTables,
    long maxScanRows,
    long maxReadRows,
    long maxQueryMemory,
    long maxSpill,
    boolean pushdown,
    Protocol protocol,
    Map<String, String> parameters,
    Account account,
    @Nullable Settings ceiling) {
  private static final DateTimeFormatter OFFSET =
      new DateTimeFormatterBuilder().appendOffset("+HH:mm:ss", "+00").toFormatter(Locale.ROOT);

  public static final Settings DEFAULTS = of(new PropertyValues(Map.of()), Protocol.JDBC, null);

  /** Says whether a server enforces {@code fullScan=reject}, which not even a hint overrides. */
  public boolean scansForbidden() {
    return ceiling != null && ceiling.fullScan() == ScanPolicy.REJECT;
  }

  /** Says whether a table may be made scannable, which would lift a server's ceiling on scans. */
  public boolean mayDeclareScannable() {
    return ceiling == null || ceiling.fullScan == ScanPolicy.ALLOW;
  }

  /** Returns a copy with one property changed, within the ceiling. Empty text means the default. */
  public Settings with(Property changed, String value) {
    Map<Property, String> given = texts();
    given.put(changed, value);
    return of(new PropertyValues(given), protocol, parameters, account, ceiling);
  }

  public Rights rights() {
    return account.rights();
  }

  public Settings with(Account changed) {
    return changed.equals(account)
        ? this
        : of(new PropertyValues(texts()), protocol, parameters, changed, ceiling);
  }

  public Settings with(Protocol changed) {
    return changed == protocol
        ? this
        : of(new PropertyValues(texts()), changed, parameters, account, ceiling);
  }

  public Settings with(Rights changed) {
    return with(new Account(changed, account.source(), account.maxSpill()));
  }

  /** Returns a copy with one of {@link #parameters} set, or if the value is null, not set. */
  public Settings withParameter(String name, @Nullable String value) {
    if (Objects.equals(value, parameters.get(name))) {
      return this;
    }
    Map<String, String> changed = new HashMap<>(parameters);
    changed.compute(name, (key, old) -> value);
    return of(new PropertyValues(texts()), protocol, Map.copyOf(changed), account, ceiling);
  }

  private Map<Property, String> texts() {
    Map<Property, String> texts = new EnumMap<>(Property.class);
    for (Property property : Property.values()) {
      texts.put(property, text(property));
    }
    return texts;
  }

  /** Returns a value as SHOW gives it, and SET takes it. */
  public String shown(Property property) {
    if (property == Property.SCAN_TABLES) {
      return scanTables.visibleTo(rights()).text();
    } else if (property != Property.TIME_ZONE
        || ZoneId.getAvailableZoneIds().contains(timeZone.getId())) {
      return text(property);
    }
    // Alone, SET would take +05:30 to be west of Greenwich.
    ZoneOffset east = (ZoneOffset) timeZone.normalized();
    ZoneOffset west = ZoneOffset.ofTotalSeconds(-east.getTotalSeconds());
    return Zones.isUtc(timeZone) ? "UTC" : "<" + OFFSET.format(east) + ">" + OFFSET.format(west);
  }

  /** Returns a value as a URL would give it, or empty text if there is none. */
  public String text(Property property) {
    return switch (property) {
      case KEYSPACE -> keyspace == null ? "" : Names.quoteIfNeeded(keyspace);
      case USER -> Objects.requireNonNullElse(user, "");
      case PASSWORD, TLS, TRUSTSTORE, TRUSTSTORE_PASSWORD, DATACENTER -> "";
      case TIMEOUT -> PropertyValues.durationText(timeout);
      case READ_ONLY -> Boolean.toString(readOnly);
      case TIME_ZONE -> timeZone.getId();
      case CONSISTENCY -> consistency.name();
      case WRITES -> writes.name().toLowerCase(Locale.ROOT);
      case FULL_SCAN -> fullScan.name().toLowerCase(Locale.ROOT);
      case SCAN_TABLES -> scanTables.text();
      case MAX_SCAN_ROWS -> PropertyValues.countLimitText(maxScanRows);
      case MAX_READ_ROWS -> PropertyValues.countLimitText(maxReadRows);
      case MAX_QUERY_MEMORY -> PropertyValues.byteLimitText(maxQueryMemory);
      case MAX_SPILL -> PropertyValues.sizeText(maxSpill);
      case PUSHDOWN -> Boolean.toString(pushdown);
    };
  }

  static Settings of(PropertyValues values, Protocol protocol, @Nullable Settings ceiling) {
    return of(values, protocol, Map.of(), Account.UNLIMITED, ceiling);
  }

  private static Settings of(
      PropertyValues values,
      Protocol protocol,
      Map<String, String> parameters,
      Account account,
      @Nullable Settings ceiling) {
    String keyspace = values.text(Property.KEYSPACE);
    String scanTables = values.text(Property.SCAN_TABLES);
    Settings settings =
        new Settings(
            keyspace == null ? null : Names.fold(keyspace),
            values.text(Property.USER),
            values.duration(Property.TIMEOUT),
            values.flag(Property.READ_ONLY),
            values.zone(Property.TIME_ZONE),
            values.choice(Property.CONSISTENCY, ConsistencyLevel.class),
            values.choice(Property.WRITES, WriteMode.class),
            values.choice(Property.FULL_SCAN, ScanPolicy.class),
            scanTables == null ? ScanTables.NONE : ScanTables.parse(scanTables),
            values.countLimit(Property.MAX_SCAN_ROWS),
            values.countLimit(Property.MAX_READ_ROWS),
            values.byteLimit(Property.MAX_QUERY_MEMORY),
            values.size(Property.MAX_SPILL),
            values.flag(Property.PUSHDOWN),
            protocol,
            parameters,
            account,
            ceiling);
    check(Property.MAX_SPILL, settings.maxSpill <= account.maxSpill());
    if (ceiling != null) {
      settings.checkWithin(ceiling);
    }
    return settings;
  }

  private void checkWithin(Settings loosest) {
    check(Property.FULL_SCAN, fullScan.compareTo(loosest.fullScan) <= 0);
    check(
        Property.SCAN_TABLES,
        loosest.fullScan == ScanPolicy.ALLOW || loosest.scanTables.includes(scanTables));
    check(Property.MAX_SCAN_ROWS, maxScanRows <= loosest.maxScanRows);
    check(Property.MAX_READ_ROWS, maxReadRows <= loosest.maxReadRows);
    check(Property.MAX_QUERY_MEMORY, maxQueryMemory <= loosest.maxQueryMemory);
    check(Property.TIMEOUT, timeout.compareTo(loosest.timeout) <= 0);
    check(Property.READ_ONLY, readOnly || !loosest.readOnly);
  }

  private static void check(Property property, boolean withinCeiling) {
    if (!withinCeiling) {
      throw SqlState.NOT_PERMITTED.error(
          "This server enforces its own %s. A client may tighten it, but not loosen it",
          property.key());
    }
  }
}

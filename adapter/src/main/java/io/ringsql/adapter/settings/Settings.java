package io.ringsql.adapter.settings;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The properties that belong to one connection, as opposed to the store client that it shares.
 *
 * @param keyspace where unqualified tables are found at first; null for the store's default
 * @param timeout how long one request to the store may take
 * @param maxScanRows rows that a scan may examine; {@link Long#MAX_VALUE} for no limit
 * @param maxReadRows rows that a statement may examine; {@link Long#MAX_VALUE} for no limit
 * @param maxQueryMemory bytes that a query may hold; {@link Long#MAX_VALUE} for no limit
 * @param scansForbidden whether a server enforces {@code fullScan=reject}, against hints too
 */
public record Settings(
    @Nullable String keyspace,
    @Nullable String user,
    Duration timeout,
    boolean readOnly,
    ZoneId timeZone,
    ConsistencyLevel consistency,
    ScanPolicy fullScan,
    ScanTables scanTables,
    long maxScanRows,
    long maxReadRows,
    long maxQueryMemory,
    boolean pushdown,
    boolean scansForbidden) {
  public static final Settings DEFAULTS = of(new PropertyValues(Map.of()), false);

  static Settings of(PropertyValues values, boolean scansForbidden) {
    String keyspace = values.text(Property.KEYSPACE);
    String scanTables = values.text(Property.SCAN_TABLES);
    return new Settings(
        keyspace == null ? null : Names.fold(keyspace),
        values.text(Property.USER),
        values.duration(Property.TIMEOUT),
        values.flag(Property.READ_ONLY),
        values.zone(Property.TIME_ZONE),
        values.choice(Property.CONSISTENCY, ConsistencyLevel.class),
        values.choice(Property.FULL_SCAN, ScanPolicy.class),
        scanTables == null ? ScanTables.NONE : ScanTables.parse(scanTables),
        values.countLimit(Property.MAX_SCAN_ROWS),
        values.countLimit(Property.MAX_READ_ROWS),
        values.byteLimit(Property.MAX_QUERY_MEMORY),
        values.flag(Property.PUSHDOWN),
        scansForbidden);
  }
}

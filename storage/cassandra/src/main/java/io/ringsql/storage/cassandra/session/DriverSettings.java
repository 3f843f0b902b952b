package io.ringsql.storage.cassandra.session;

import com.datastax.oss.driver.api.core.config.OptionsMap;
import com.datastax.oss.driver.api.core.config.TypedDriverOption;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The Java driver's settings. None comes from the host application's files or properties. */
public final class DriverSettings {
  private static final Duration MAX_CONNECT_TIME = Duration.ofSeconds(5);
  private static final Duration METADATA_TIMEOUT = Duration.ofSeconds(30);
  private static final int IO_THREADS =
      Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

  private DriverSettings() {}

  public static OptionsMap forTimeout(Duration timeout) {
    OptionsMap options = OptionsMap.driverDefaults();
    options.put(TypedDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy");
    options.put(
        TypedDriverOption.CONNECTION_CONNECT_TIMEOUT,
        Collections.min(List.of(timeout, MAX_CONNECT_TIME)));
    // Statements carry their own timeout, but preparing one again on another node uses this.
    options.put(TypedDriverOption.REQUEST_TIMEOUT, METADATA_TIMEOUT);
    options.put(TypedDriverOption.RECONNECTION_MAX_DELAY, Duration.ofSeconds(5));
    // Each read and write bounds its own requests, and many of them share a connection.
    options.put(TypedDriverOption.CONNECTION_MAX_REQUESTS, 16_384);
    options.put(TypedDriverOption.CONNECTION_MAX_ORPHAN_REQUESTS, 4096);
    // Writes state their own timestamps. The default generator would load native code.
    options.put(TypedDriverOption.TIMESTAMP_GENERATOR_CLASS, "ServerSideTimestampGenerator");

    // An empty list leaves no keyspace out. The default window would add a second to each DDL.
    options.put(TypedDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of());
    options.put(TypedDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(1));
    options.put(TypedDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, METADATA_TIMEOUT);
    options.put(TypedDriverOption.CONTROL_CONNECTION_AGREEMENT_INTERVAL, Duration.ofMillis(20));
    // Every read of the schema would wait this long while nodes differ, as in a rolling upgrade.
    options.put(TypedDriverOption.CONTROL_CONNECTION_AGREEMENT_TIMEOUT, Duration.ofMillis(10));
    options.put(TypedDriverOption.CONTROL_CONNECTION_AGREEMENT_WARN, false);
    // Requests other than reads are not paged, so Cassandra's limit on page sizes cannot fail them.
    options.put(TypedDriverOption.REQUEST_PAGE_SIZE, Integer.MAX_VALUE);
    options.put(TypedDriverOption.METADATA_SCHEMA_REQUEST_PAGE_SIZE, Integer.MAX_VALUE);

    // A statement is prepared on a node only when needed, so a silent node delays no other.
    options.put(TypedDriverOption.PREPARE_ON_ALL_NODES, false);
    options.put(TypedDriverOption.REPREPARE_ENABLED, false);
    options.put(TypedDriverOption.PREPARED_CACHE_WEAK_VALUES, true);

    options.put(TypedDriverOption.REQUEST_LOG_WARNINGS, false);
    options.put(TypedDriverOption.SESSION_LEAK_THRESHOLD, 0);
    options.put(TypedDriverOption.MONITOR_REPORTING_ENABLED, false);
    options.put(TypedDriverOption.NETTY_DAEMON, true);
    options.put(TypedDriverOption.NETTY_ADMIN_SIZE, 1);
    options.put(TypedDriverOption.NETTY_IO_SIZE, IO_THREADS);
    options.put(TypedDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0);
    // Closing hands the admin thread a task, and then a listener. If that thread has ended between
    // the two, Netty logs a stack trace, so it stays for a moment.
    options.put(TypedDriverOption.NETTY_ADMIN_SHUTDOWN_UNIT, "MILLISECONDS");
    options.put(TypedDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 100);
    options.put(TypedDriverOption.NETTY_ADMIN_SHUTDOWN_TIMEOUT, 15_000);
    return options;
  }
}

package io.ringsql.adapter.settings;

import io.ringsql.storage.error.SqlState;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a server lets its clients choose. The properties in its own URL are their defaults.
 *
 * @param enforced whether those properties are ceilings too
 */
public record ClientPolicy(ConnectionUrl served, boolean enforced) {
  /**
   * What other Avatica and Calcite servers take as the name of a class, a file or a host. Nothing
   * here would act on them, but a client that sends one expects what it will not get.
   */
  private static final Pattern NAMES_A_RESOURCE =
      Pattern.compile(
          "(?i).*(factory|class|_impl|provider|typesystem|model|keystore|truststore|keytab|datacenter)");

  /** Returns what a client connects to. {@code user} is who it has proved to be, if anyone. */
  public ConnectionUrl admit(Map<String, String> sent, @Nullable String user) {
    Map<Property, String> given = new EnumMap<>(Property.class);
    given.putAll(served.sessionProperties());
    sent.forEach(
        (name, value) -> {
          if (value == null || value.isEmpty()) {
            return;
          }
          if (NAMES_A_RESOURCE.matcher(name).matches()) {
            throw SqlState.NOT_PERMITTED.error(
                "A client may not set %s, which would name a class, a file or a host on the server",
                name);
          }
          Property.find(name)
              .filter(Property::isOfSession)
              .ifPresent(known -> given.put(known, value));
        });
    if (user != null) {
      given.put(Property.USER, user);
    }
    Settings settings = Settings.of(new PropertyValues(given), enforced ? served.settings() : null);
    if (enforced) {
      checkWithin(served.settings(), settings);
    }
    return new ConnectionUrl(served.target(), settings, served.displayUrl(), Map.of());
  }

  private static void checkWithin(Settings ceiling, Settings asked) {
    check(Property.FULL_SCAN, asked.fullScan().compareTo(ceiling.fullScan()) <= 0);
    check(
        Property.SCAN_TABLES,
        ceiling.fullScan() == ScanPolicy.ALLOW
            || ceiling.scanTables().includes(asked.scanTables()));
    check(Property.MAX_SCAN_ROWS, asked.maxScanRows() <= ceiling.maxScanRows());
    check(Property.MAX_READ_ROWS, asked.maxReadRows() <= ceiling.maxReadRows());
    check(Property.MAX_QUERY_MEMORY, asked.maxQueryMemory() <= ceiling.maxQueryMemory());
    check(Property.TIMEOUT, asked.timeout().compareTo(ceiling.timeout()) <= 0);
    check(Property.READ_ONLY, asked.readOnly() || !ceiling.readOnly());
  }

  private static void check(Property property, boolean withinCeiling) {
    if (!withinCeiling) {
      throw SqlState.NOT_PERMITTED.error(
          "This server enforces its own %s. A client may tighten it, but not loosen it",
          property.key());
    }
  }
}

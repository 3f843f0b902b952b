package io.ringsql.adapter.session.settings;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.security.Users;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a server lets its clients choose. The properties in the server's URL are the defaults.
 *
 * @param enforced whether those properties are also limits that a client may not loosen
 * @param users whose rights bind their sessions, or null if the server lets anyone in
 */
public record ClientPolicy(ConnectionUrl served, boolean enforced, @Nullable Users users) {
  /**
   * Properties that name a class, a file or a host on other Avatica and Calcite servers. They would
   * have no effect here, so they are refused rather than silently ignored.
   */
  private static final Pattern NAMES_A_RESOURCE =
      Pattern.compile(
          "(?i).*(factory|class|_impl|provider|typesystem|model|keystore|truststore|keytab|datacenter)");

  public ClientPolicy(ConnectionUrl served, boolean enforced) {
    this(served, enforced, null);
  }

  public ClientPolicy withUsers(@Nullable Users known) {
    return new ClientPolicy(served, enforced, known);
  }

  /** Returns the URL for a client's session. {@code user} is the authenticated user, if any. */
  public ConnectionUrl admit(Map<String, String> sent, @Nullable String user, Protocol protocol) {
    Map<String, String> filled = new HashMap<>(sent);
    filled.values().removeIf(value -> value == null || value.isEmpty());
    for (String name : filled.keySet()) {
      if (NAMES_A_RESOURCE.matcher(name).matches()) {
        throw SqlState.NOT_PERMITTED.error(
            "A client may not set %s, which would name a class, a file or a host on the server",
            name);
      }
    }
    GivenProperties asked = new GivenProperties(filled);
    Map<Property, String> given = new EnumMap<>(Property.class);
    if (protocol == Protocol.POSTGRES) {
      given.put(Property.WRITES, WriteMode.STRICT.name());
    }
    given.putAll(served.sessionProperties());
    Account account = accountOf(user);
    String usual = served.settings().keyspace();
    if (usual != null && !account.rights().reaches(usual)) {
      // The server's default must not keep out a user whose rights are elsewhere.
      given.remove(Property.KEYSPACE);
    }
    ScanTables.checkVisible(asked.known().getOrDefault(Property.SCAN_TABLES, ""), account.rights());
    given.putAll(asked.known());
    if (Boolean.parseBoolean(given.get(Property.TLS))) {
      throw refusal(Property.TLS.key(), Property.TLS);
    }
    asked.checkNoNearMiss(given, ClientPolicy::refusal);
    given.keySet().removeIf(property -> !property.isOfSession());
    if (user != null) {
      given.put(Property.USER, user);
    }
    Settings settings =
        Settings.of(new PropertyValues(given), protocol, enforced ? served.settings() : null);

    return new ConnectionUrl(
        served.target(), settings.with(account), served.displayUrl(), Map.of());
  }

  private Account accountOf(@Nullable String user) {
    long maxSpill = served.settings().maxSpill();
    if (users == null) {
      return new Account(Rights.ALL, () -> Rights.ALL, maxSpill);
    } else if (user == null) {
      throw Users.refusal();
    }
    Supplier<Rights> rights = users.rightsOf(user);
    return new Account(rights.get(), rights, maxSpill);
  }

  private static RingSqlException refusal(String name, Property meant) {
    if (meant.isOfSession()) {
      return NearMisses.refusal(name, meant);
    }
    return SqlState.INVALID_PROPERTY.error(
        "Property '%s' would have no effect on a server. An Avatica client asks for TLS with an"
            + " https URL, and signs in with HTTP's basic authentication",
        name);
  }
}

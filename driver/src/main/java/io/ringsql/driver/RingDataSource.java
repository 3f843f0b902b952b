package io.ringsql.driver;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.session.settings.Property;
import io.ringsql.driver.error.SqlErrors;
import io.ringsql.driver.error.Unwrappable;
import io.ringsql.storage.PublicApi;
import io.ringsql.storage.error.SqlState;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ConnectionBuilder;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.ShardingKeyBuilder;
import java.time.ZoneId;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to a URL, for pools and containers that configure a JavaBean. It pools nothing
 * itself. Each connection property has a setter. Values are checked on connecting, and a property
 * in the URL overrides its setter. Any thread may use this class.
 */
@PublicApi
public final class RingDataSource extends Unwrappable implements DataSource {
  private final RingDriver driver = new RingDriver();
  private final Map<Property, String> values = new ConcurrentHashMap<>();

  private volatile @Nullable String url;
  private volatile int loginTimeoutSeconds;
  private volatile @Nullable PrintWriter logWriter;

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(getUser(), getPassword());
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    String target = url;
    if (target == null || !driver.acceptsURL(target)) {
      throw SqlErrors.of(
          SqlState.CANNOT_CONNECT,
          "Set the data source's url to one that starts with jdbc:ringsql:");
    }
    Properties properties = new Properties();
    values.forEach((property, value) -> properties.setProperty(property.key(), value));
    // Empty text means no value. Both are always set, so that this user never gets the password
    // that is configured for another.
    properties.setProperty(Property.USER.key(), user == null ? "" : user);
    properties.setProperty(Property.PASSWORD.key(), password == null ? "" : password);
    return Login.within(
        loginTimeoutSeconds, () -> requireNonNull(driver.connect(target, properties)));
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeoutSeconds;
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    SqlErrors.checkNotNegative(seconds, "login timeout");
    loginTimeoutSeconds = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** The writer is never used: the driver logs through SLF4J. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }

  @Override
  public ConnectionBuilder createConnectionBuilder() throws SQLException {
    throw SqlErrors.unsupported("A connection builder");
  }

  @Override
  public ShardingKeyBuilder createShardingKeyBuilder() throws SQLException {
    throw SqlErrors.unsupported("A sharding key");
  }

  public @Nullable String getUrl() {
    return url;
  }

  public void setUrl(@Nullable String url) {
    this.url = url;
  }

  public @Nullable String getKeyspace() {
    return get(Property.KEYSPACE);
  }

  public void setKeyspace(@Nullable String keyspace) {
    set(Property.KEYSPACE, keyspace);
  }

  public @Nullable String getUser() {
    return get(Property.USER);
  }

  public void setUser(@Nullable String user) {
    set(Property.USER, user);
  }

  public @Nullable String getPassword() {
    return get(Property.PASSWORD);
  }

  public void setPassword(@Nullable String password) {
    set(Property.PASSWORD, password);
  }

  public boolean isTls() {
    return Boolean.parseBoolean(get(Property.TLS));
  }

  public void setTls(boolean tls) {
    set(Property.TLS, Boolean.toString(tls));
  }

  public @Nullable String getTruststore() {
    return get(Property.TRUSTSTORE);
  }

  public void setTruststore(@Nullable String truststore) {
    set(Property.TRUSTSTORE, truststore);
  }

  public @Nullable String getTruststorePassword() {
    return get(Property.TRUSTSTORE_PASSWORD);
  }

  public void setTruststorePassword(@Nullable String truststorePassword) {
    set(Property.TRUSTSTORE_PASSWORD, truststorePassword);
  }

  public @Nullable String getDatacenter() {
    return get(Property.DATACENTER);
  }

  public void setDatacenter(@Nullable String datacenter) {
    set(Property.DATACENTER, datacenter);
  }

  public @Nullable String getTimeout() {
    return get(Property.TIMEOUT);
  }

  public void setTimeout(@Nullable String timeout) {
    set(Property.TIMEOUT, timeout);
  }

  public boolean isReadOnly() {
    return Boolean.parseBoolean(get(Property.READ_ONLY));
  }

  public void setReadOnly(boolean readOnly) {
    set(Property.READ_ONLY, Boolean.toString(readOnly));
  }

  public @Nullable String getTimeZone() {
    return values.getOrDefault(Property.TIME_ZONE, ZoneId.systemDefault().getId());
  }

  public void setTimeZone(@Nullable String timeZone) {
    set(Property.TIME_ZONE, timeZone);
  }

  public @Nullable String getConsistency() {
    return get(Property.CONSISTENCY);
  }

  public void setConsistency(@Nullable String consistency) {
    set(Property.CONSISTENCY, consistency);
  }

  public @Nullable String getWrites() {
    return get(Property.WRITES);
  }

  public void setWrites(@Nullable String writes) {
    set(Property.WRITES, writes);
  }

  public @Nullable String getFullScan() {
    return get(Property.FULL_SCAN);
  }

  public void setFullScan(@Nullable String fullScan) {
    set(Property.FULL_SCAN, fullScan);
  }

  public @Nullable String getScanTables() {
    return get(Property.SCAN_TABLES);
  }

  public void setScanTables(@Nullable String scanTables) {
    set(Property.SCAN_TABLES, scanTables);
  }

  public @Nullable String getMaxScanRows() {
    return get(Property.MAX_SCAN_ROWS);
  }

  public void setMaxScanRows(@Nullable String maxScanRows) {
    set(Property.MAX_SCAN_ROWS, maxScanRows);
  }

  public @Nullable String getMaxReadRows() {
    return get(Property.MAX_READ_ROWS);
  }

  public void setMaxReadRows(@Nullable String maxReadRows) {
    set(Property.MAX_READ_ROWS, maxReadRows);
  }

  public @Nullable String getMaxQueryMemory() {
    return get(Property.MAX_QUERY_MEMORY);
  }

  public void setMaxQueryMemory(@Nullable String maxQueryMemory) {
    set(Property.MAX_QUERY_MEMORY, maxQueryMemory);
  }

  public @Nullable String getMaxSpill() {
    return get(Property.MAX_SPILL);
  }

  public void setMaxSpill(@Nullable String maxSpill) {
    set(Property.MAX_SPILL, maxSpill);
  }

  public boolean isPushdown() {
    return Boolean.parseBoolean(get(Property.PUSHDOWN));
  }

  public void setPushdown(boolean pushdown) {
    set(Property.PUSHDOWN, Boolean.toString(pushdown));
  }

  private @Nullable String get(Property property) {
    return values.getOrDefault(property, property.defaultValue());
  }

  private void set(Property property, @Nullable String value) {
    if (value == null) {
      values.remove(property);
    } else {
      values.put(property, value);
    }
  }
}

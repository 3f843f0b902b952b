package io.ringsql.storage.cassandra.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.Tls;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens and closes the Java driver's sessions. */
public final class Sessions {
  private static final int DEFAULT_PORT = 9042;
  private static final String PARTITIONER = "org.apache.cassandra.dht.Murmur3Partitioner";
  private static final Duration CLOSING_TIME = Duration.ofSeconds(2);
  private static final Pattern ADDRESS =
      Pattern.compile("(?:([\\w.-]+)|\\[([\\w:.%]+)])(?::(\\d{1,5}))?");

  private Sessions() {}

  public static CqlSession open(StoreTarget target, Duration timeout) {
    CompletableFuture<CqlSession> opening =
        builder(target, timeout).buildAsync().toCompletableFuture();
    try {
      CqlSession session = opening.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
      checkDatacenter(session, target.options().get("datacenter"));
      checkPartitioner(session, timeout);
      return session;
    } catch (ExecutionException | TimeoutException | InterruptedException | RuntimeException e) {
      // A session that opens too late is closed then.
      var unused = opening.thenCompose(CqlSession::closeAsync);
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw DriverFailures.ofConnecting(e, target.location());
    }
  }

  /** Gives the requests in flight a moment to finish, then fails them. */
  public static void close(CqlSession session) {
    try {
      session
          .closeAsync()
          .toCompletableFuture()
          .get(CLOSING_TIME.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      session.forceCloseAsync().toCompletableFuture().join();
    } catch (InterruptedException e) {
      session.forceCloseAsync().toCompletableFuture().join();
      Thread.currentThread().interrupt();
    }
  }

  private static CqlSessionBuilder builder(StoreTarget target, Duration timeout) {
    Map<String, String> options = target.options();
    CqlSessionBuilder builder =
        CqlSession.builder()
            .withClassLoader(Sessions.class.getClassLoader())
            .withConfigLoader(DriverConfigLoader.fromMap(DriverSettings.forTimeout(timeout)))
            .withApplicationName("RingSQL")
            .addContactPoints(contactPoints(target.location()));
    String datacenter = options.get("datacenter");
    if (datacenter != null) {
      builder = builder.withLocalDatacenter(datacenter);
    }
    // Tools send empty credentials when their user gives none.
    String user = options.getOrDefault("user", "");
    String password = options.getOrDefault("password", "");
    if (!user.isEmpty() && !password.isEmpty()) {
      builder = builder.withAuthCredentials(user, password);
    }
    String truststore = options.get("truststore");
    if (Boolean.parseBoolean(options.get("tls"))) {
      // A certificate must name the host as dialled: a reverse lookup would let DNS choose that
      // name.
      return builder.withSslEngineFactory(
          new ProgrammaticSslEngineFactory(
              Tls.forClient(options),
              null,
              /* requireHostnameValidation= */ true,
              /* allowDnsReverseLookupSan= */ false));
    } else if (truststore != null) {
      throw SqlState.INVALID_PROPERTY.error("A truststore is used only with tls=true");
    }
    return builder;
  }

  private static List<InetSocketAddress> contactPoints(String location) {
    List<InetSocketAddress> known =
        Stream.of(location.split(",", -1))
            .map(Sessions::address)
            .filter(address -> !address.isUnresolved())
            .toList();
    if (known.isEmpty()) {
      throw SqlState.CANNOT_CONNECT.error("Cannot connect to %s: unknown host", location);
    }
    return known;
  }

  private static InetSocketAddress address(String text) {
    Matcher parts = ADDRESS.matcher(text.strip());
    if (parts.matches()) {
      int port = parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3));
      if (port >= 1 && port <= 65_535) {
        return new InetSocketAddress(parts.group(parts.group(1) == null ? 2 : 1), port);
      }
    }
    throw SqlState.INVALID_PROPERTY.error(
        "'%s' is not a node's address: expected HOST[:PORT], with a port from 1 to 65535", text);
  }

  private static void checkDatacenter(CqlSession session, @Nullable String wanted) {
    Set<String> datacenters =
        session.getMetadata().getNodes().values().stream()
            .map(Node::getDatacenter)
            .filter(Objects::nonNull)
            .collect(Collectors.toCollection(TreeSet::new));
    if (wanted != null && !datacenters.contains(wanted)) {
      throw SqlState.INVALID_PROPERTY.error(
          "The cluster has no datacenter '%s'. It has %s", wanted, String.join(", ", datacenters));
    }
  }

  private static void checkPartitioner(CqlSession session, Duration timeout) {
    SimpleStatement query =
        SimpleStatement.newInstance("SELECT partitioner FROM system.local WHERE key = 'local'");
    Row local = session.execute(query.setTimeout(timeout).setIdempotent(true)).one();
    String partitioner = local == null ? null : local.getString(0);
    if (!PARTITIONER.equals(partitioner)) {
      throw SqlState.UNSUPPORTED.error(
          "The cluster uses the partitioner %s. RingSQL needs Murmur3Partitioner", partitioner);
    }
  }
}

package io.ringsql.storage.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import io.ringsql.storage.security.Tls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A real Cassandra cluster on loopback. Its nodes are processes, which end with this JVM. */
public final class TestCassandra implements AutoCloseable {
  public static final String DATACENTER = "datacenter1";

  /** The name and the password of the user that a {@link #secured} node starts with. */
  public static final String SUPERUSER = "cassandra";

  public static final int MAX_PAGE_ROWS = 50;

  private static final String LISTENING = "Startup complete";

  private static TestCassandra shared;

  private final List<CassandraProcess> nodes = new CopyOnWriteArrayList<>();
  private final Path folder;
  private final int port;
  private final int storagePort;
  private CqlSession session;
  private CqlSessionBuilder sessionBuilder = CqlSession.builder();

  private TestCassandra() throws IOException {
    folder = Files.createTempDirectory("cassandra");
    InetAddress loopback = InetAddress.getByName(address(0));
    try (ServerSocket clients = new ServerSocket(0, 1, loopback);
        ServerSocket peers = new ServerSocket(0, 1, loopback)) {
      port = clients.getLocalPort();
      storagePort = peers.getLocalPort();
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::discard));
  }

  /** The one plain node that this JVM's tests share. Do not close it. */
  public static synchronized TestCassandra shared() {
    if (shared == null) {
      shared = cluster(1);
    }
    return shared;
  }

  /** Nodes on 127.0.0.1, 127.0.0.2 and so on. */
  public static TestCassandra cluster(int size) {
    return start(Collections.nCopies(size, DATACENTER), Map.of(), LISTENING);
  }

  /** A node in each of these data centres, the first of which must be {@link #DATACENTER}. */
  public static TestCassandra across(String... datacenters) {
    return start(List.of(datacenters), Map.of(), LISTENING);
  }

  /** Says whether the nodes are of Cassandra 4.1, as in the profile {@code cassandra4}. */
  public static boolean isBefore5() {
    return CassandraProcess.isBefore5();
  }

  /** Skips the rest of a test that needs what came with Cassandra 5. */
  public static void assumeVersion5() {
    assumeFalse(isBefore5(), "needs Cassandra 5");
  }

  /** One node with this partitioner, such as {@code RandomPartitioner}. */
  public static TestCassandra partitionedBy(String partitioner) {
    return start(
        List.of(DATACENTER),
        Map.of("partitioner", "org.apache.cassandra.dht." + partitioner),
        LISTENING);
  }

  /**
   * One node that demands a password, and TLS with the key in this PKCS #12 store. It checks
   * permissions, masks columns, and gives an ordinary role pages of up to {@link #MAX_PAGE_ROWS}.
   */
  public static TestCassandra secured(Path keystore, Path truststore, String password) {
    String tls =
        "{enabled: true, optional: false, store_type: PKCS12, keystore: '%s', keystore_password: '%s'}"
            .formatted(keystore, password);
    Map<String, Object> extras = new HashMap<>();
    extras.put("authenticator", "PasswordAuthenticator");
    extras.put("authorizer", "CassandraAuthorizer");
    extras.put("client_encryption_options", tls);
    extras.put("page_size_fail_threshold", MAX_PAGE_ROWS);
    if (!isBefore5()) {
      extras.put("dynamic_data_masking_enabled", true);
    }
    TestCassandra cassandra =
        start(List.of(DATACENTER), extras, LISTENING, "Created default superuser role");
    Map<String, String> trust =
        Map.of("truststore", truststore.toString(), "truststorepassword", password);
    cassandra.sessionBuilder =
        CqlSession.builder()
            .withAuthCredentials(SUPERUSER, SUPERUSER)
            .withSslContext(Tls.forClient(trust));
    return cassandra;
  }

  private static TestCassandra start(
      List<String> datacenters, Map<String, Object> extras, String... logLines) {
    try {
      TestCassandra cassandra = new TestCassandra();
      for (int index = 0; index < datacenters.size(); index++) {
        Map<String, Object> settings = cassandra.settings(index);
        settings.putAll(extras);
        CassandraProcess node =
            new CassandraProcess(
                cassandra.folder.resolve("node" + index), datacenters.get(index), settings);
        cassandra.nodes.add(node);
        for (String line : logLines) {
          node.awaitLogLine(line);
        }
      }
      cassandra.awaitGossip();
      return cassandra;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("Cassandra did not start", e);
    }
  }

  private void awaitGossip() throws IOException, InterruptedException {
    for (int node = 0; node < nodes.size(); node++) {
      for (int peer = 0; peer < nodes.size(); peer++) {
        if (peer != node) {
          nodes.get(node).awaitLogLine(address(peer) + ":" + storagePort + " is now UP");
        }
      }
    }
  }

  /** The first node's HOST:PORT. */
  public String location() {
    return location(0);
  }

  public String location(int node) {
    return address(node) + ":" + port;
  }

  /** The plain driver, with all rights. It keeps no schema metadata. Do not close it. */
  public synchronized CqlSession session() {
    if (session == null) {
      Duration patience = Duration.ofMinutes(1);
      DriverConfigLoader options =
          DriverConfigLoader.programmaticBuilder()
              .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, patience)
              .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, patience)
              .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, patience)
              .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
              .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
              .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
              .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
              .build();
      session =
          sessionBuilder
              .addContactPoint(new InetSocketAddress(address(0), port))
              .withLocalDatacenter(DATACENTER)
              .withConfigLoader(options)
              .build();
    }
    return session;
  }

  /** Creates a keyspace with a replica on every node, and returns its name. */
  public String newKeyspace() {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    session()
        .execute(
            "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %s}"
                .formatted(name, nodes.size()));
    awaitSchemaAgreement();
    return name;
  }

  /** Returns once all nodes have the same definitions, which {@link #session} does not wait for. */
  public void awaitSchemaAgreement() {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
    while (!session().checkSchemaAgreement()) {
      assertThat(Instant.now()).as("the time to agree on the schema").isBefore(deadline);
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  /** Ends a node as a power cut would. The first node is number 0. */
  public void kill(int node) {
    nodes.get(node).kill();
  }

  @Override
  public synchronized void close() {
    if (session != null) {
      session.close();
    }
    discard();
  }

  private void discard() {
    nodes.forEach(CassandraProcess::kill);
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Map<String, Object> settings(int node) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("cluster_name", folder.getFileName());
    settings.put("partitioner", "org.apache.cassandra.dht.Murmur3Partitioner");
    settings.put("endpoint_snitch", "GossipingPropertyFileSnitch");
    settings.put("num_tokens", 16);
    settings.put("listen_address", address(node));
    settings.put("rpc_address", address(node));
    settings.put("native_transport_port", port);
    settings.put("storage_port", storagePort);
    settings.put(
        "seed_provider",
        "[{class_name: org.apache.cassandra.locator.SimpleSeedProvider, parameters: [{seeds: '%s:%s'}]}]"
            .formatted(address(0), storagePort));
    settings.put("materialized_views_enabled", true);

    // The data is thrown away, and a new node has none to fetch.
    settings.put("auto_bootstrap", false);
    settings.put("auto_snapshot", false);
    settings.put("commitlog_sync", "periodic");
    settings.put("commitlog_sync_period", "10s");

    // By default each table takes a megabyte of heap at its first write.
    settings.put("memtable_allocation_type", "unslabbed_heap_buffers");

    // A busy machine is not a failure.
    for (String request : List.of("read", "range", "write", "counter_write")) {
      settings.put(request + "_request_timeout", "20s");
    }
    return settings;
  }

  private static String address(int node) {
    return "127.0.0." + (node + 1);
  }
}

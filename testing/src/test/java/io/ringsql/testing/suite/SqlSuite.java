package io.ringsql.testing.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.ringsql.adapter.script.Script;
import io.ringsql.testing.advice.AdviceTrial;
import io.ringsql.testing.pushdown.PushdownTrial;
import io.ringsql.testing.roundtrip.RoundTrips;
import io.ringsql.testing.script.JdbcEngine;
import io.ringsql.testing.transaction.TransactionTrial;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The SQL tests that every store must pass. A store's test extends this class and gives its URL.
 */
abstract class SqlSuite {

  private static final List<String> ZONES =
      List.of("UTC", "America/New_York", "America/Havana", "Asia/Kathmandu");

  private static final int INCREMENTS = Integer.getInteger("increments", 20);

  private static final String INCREMENT = "UPDATE t SET n = n + 1 WHERE k = 1";

  /**
   * The first keeps the store's client and its plan cache alive from one connection to the next.
   */
  private final List<Connection> keptOpen = new ArrayList<>();

  abstract String url();

  /** One for each zone. {@code -Dseeds=1000} searches further. */
  int seeds() {
    return Integer.getInteger("seeds", ZONES.size());
  }

  /** Returns the scripts that only the pass with one row a page runs. */
  Set<String> slowScripts() {
    return Set.of();
  }

  int replicationFactor() {
    return 3;
  }

  @BeforeEach
  final void open() throws SQLException {
    keepOpen(DriverManager.getConnection(url()));
  }

  @AfterEach
  final void close() throws SQLException {
    for (Connection connection : keptOpen) {
      connection.close();
    }
  }

  @TestFactory
  final List<DynamicNode> scripts() throws Exception {
    return corpus(0, slowScripts());
  }

  @TestFactory
  List<DynamicNode> scriptsWithOneRowAPage() throws Exception {
    return corpus(1, Set.of());
  }

  @TestFactory
  final List<DynamicNode> pushdownNeverChangesAnAnswer() throws SQLException {
    return pushdownTrials(seeds());
  }

  final List<DynamicNode> pushdownTrials(int seeds) throws SQLException {
    List<DynamicNode> trials = new ArrayList<>();
    for (int seed = 0; seed < seeds; seed++) {
      String zone = ZONES.get(seed % ZONES.size());
      PushdownTrial trial =
          new PushdownTrial(
              seed,
              keepOpen(connect(newKeyspace(), Map.of("fullScan", "allow", "timeZone", zone))),
              keepOpen(
                  connect(
                      newKeyspace(),
                      Map.of("fullScan", "allow", "timeZone", zone, "pushdown", "false"))));
      trial.fill();
      trials.add(dynamicTest("seed " + seed, trial::run));
    }
    return trials;
  }

  @TestFactory
  List<DynamicNode> transactionsAnswerAsTheirModel() throws SQLException {
    String keyspace = newKeyspace();
    Map<String, String> scans = Map.of("fullScan", "allow");
    TransactionTrial trial =
        new TransactionTrial(
            keepOpen(connect(keyspace, scans)), keepOpen(connect(keyspace, scans)));
    return IntStream.rangeClosed(0, seeds() / 2)
        .<DynamicNode>mapToObj(seed -> dynamicTest("seed " + seed, () -> trial.run(seed)))
        .toList();
  }

  @Test
  void aKeyspaceIsMadeAgainFromItsDescription() throws SQLException {
    String keyspace = newKeyspace();
    new DescriptionTrial(keepOpen(connect(keyspace, Map.of())).createStatement(), keyspace).run();
  }

  @Test
  void readersSeeWholeRefreshes() throws Exception {
    String keyspace = newKeyspace();
    new RefreshTrial(() -> connect(keyspace, Map.of())).run();
  }

  @Test
  void theGuardsAdviceWorks() throws SQLException {
    String keyspace = newKeyspace();
    new AdviceTrial(keyspace, settings -> connect(keyspace, settings)).run(5 * seeds());
  }

  @TestFactory
  List<DynamicNode> aValueIsFoundByWhateverWroteIt() throws SQLException {
    String keyspace = newKeyspace();
    return RoundTrips.of(
        keepOpen(connect(keyspace, Map.of())),
        keepOpen(connect(keyspace, Map.of("fullScan", "allow", "pushdown", "false"))),
        /* hasTuples= */ true);
  }

  @TestFactory
  final List<DynamicNode> writesThatMeet() throws SQLException {
    String keyspace = newKeyspace();
    return new WriteTrials(() -> connect(keyspace, Map.of())).all();
  }

  @Test
  final void javaValuesBecomeUserTypesAndDurations() throws SQLException {
    Connection connection = keepOpen(connect(newKeyspace(), Map.of()));
    Statement statement = connection.createStatement();
    statement.execute("CREATE TYPE spot (id UUID, zip INT)");
    statement.execute("CREATE TABLE t (k INT PRIMARY KEY, site spot, d DURATION, s SET<BIGINT>)");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (k, site, d, s) VALUES (1, ?, ?, {?, 0})");
    UUID id = UUID.randomUUID();
    insert.setObject(1, Map.of("id", id, "zip", 150));
    insert.setObject(2, Duration.ofMinutes(90));
    insert.setInt(3, 7);

    assertThat(insert.getParameterMetaData().getParameterTypeName(3)).isEqualTo("BIGINT");
    assertThat(insert.executeUpdate()).isOne();
    ResultSet row = statement.executeQuery("SELECT site, d, s FROM t WHERE k = 1");
    assertThat(row.next()).isTrue();
    assertThat(((Struct) row.getObject(1)).getAttributes()).containsExactly(id, 150);
    assertThat(row.getString(2)).isEqualTo("1h30m");
    assertThat(row.getString(3)).isEqualTo("[0,7]");
    assertThat(
            connection
                .prepareStatement("INSERT INTO t JSON ?")
                .getParameterMetaData()
                .getParameterTypeName(1))
        .isEqualTo("TEXT");
  }

  @Test
  final void concurrentIncrementsAllCount() throws Exception {
    String keyspace = newKeyspace();
    Statement statement = withCounter(keyspace);
    Callable<Integer> incrementer =
        () -> {
          try (Connection connection = connect(keyspace, Map.of());
              Statement own = connection.createStatement()) {
            int applied = 0;
            for (int i = 0; i < INCREMENTS; i++) {
              applied += own.executeUpdate(INCREMENT);
            }
            return applied;
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Integer> applied : threads.invokeAll(Collections.nCopies(8, incrementer))) {
        assertThat(applied.get()).isEqualTo(INCREMENTS);
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(counter(statement)).isEqualTo(8 * INCREMENTS);
  }

  @Test
  final void strictWritesOfOneKeyTakeEffectInOrderAtAnyLevel() throws SQLException {
    Connection connection =
        keepOpen(connect(newKeyspace(), Map.of("writes", "strict", "consistency", "ONE")));
    Statement statement = connection.createStatement();
    statement.execute("CREATE TABLE t (k INT PRIMARY KEY, n INT)");
    for (int i = 0; i < INCREMENTS; i++) {
      connection.setAutoCommit(i % 2 == 0);
      assertThat(statement.executeUpdate("INSERT INTO t VALUES (1, " + -i + ")")).isOne();
      assertThat(statement.executeUpdate(INCREMENT)).isOne();
      connection.setAutoCommit(i % 3 == 0);
      // A query at ONE may ask a replica that lags, so the write itself checks the value.
      assertThat(statement.executeUpdate("DELETE FROM t WHERE k = 1 AND n = " + (1 - i))).isOne();
      assertThat(statement.executeUpdate(INCREMENT)).isZero();
    }
    connection.setAutoCommit(true);
  }

  @Test
  final void plainAndConditionalWritesTakeEffectInOrder() throws SQLException {
    Statement statement = withCounter(newKeyspace());
    for (int i = 0; i < INCREMENTS; i++) {
      statement.execute("INSERT INTO t VALUES (1, " + 10 * i + ")");
      assertThat(statement.executeUpdate(INCREMENT)).isOne();
      assertThat(counter(statement)).isEqualTo(10 * i + 1);
    }
  }

  @Test
  final void conditionalWritesThatMeetDeleteARowOnceAndWhole() throws Exception {
    String keyspace = newKeyspace();
    Statement statement = withCounter(keyspace);
    List<Callable<Integer>> writers = new ArrayList<>();
    for (String write : List.of("DELETE FROM t", "DELETE FROM t", "UPDATE t SET n = 5")) {
      Statement own = keepOpen(connect(keyspace, Map.of())).createStatement();
      writers.add(() -> own.executeUpdate(write + " WHERE k = 1 IF EXISTS"));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (int i = 0; i < INCREMENTS; i++) {
        statement.execute("INSERT INTO t VALUES (1, 0)");
        List<Future<Integer>> counts = threads.invokeAll(writers);
        assertThat(counts.get(0).get() + counts.get(1).get()).isOne();
        assertThat(counts.get(2).get()).isBetween(0, 1);
        assertThat(statement.executeQuery("SELECT n FROM t WHERE k = 1").next()).isFalse();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private Statement withCounter(String keyspace) throws SQLException {
    Statement statement = keepOpen(connect(keyspace, Map.of())).createStatement();
    statement.execute("CREATE TABLE t (k INT PRIMARY KEY, n INT)");
    statement.execute("INSERT INTO t VALUES (1, 0)");
    return statement;
  }

  private static int counter(Statement statement) throws SQLException {
    ResultSet row = statement.executeQuery("SELECT n FROM t WHERE k = 1");
    assertThat(row.next()).isTrue();
    return row.getInt(1);
  }

  private Connection keepOpen(Connection connection) {
    keptOpen.add(connection);
    return connection;
  }

  private List<DynamicNode> corpus(int fetchSize, Set<String> leftOut)
      throws IOException, SQLException {
    List<DynamicNode> scripts = new ArrayList<>();
    for (Path file : Script.files()) {
      if (leftOut.contains(file.getFileName().toString())) {
        continue;
      }
      String keyspace = newKeyspace();
      Stream<DynamicNode> tests =
          Script.read(file, keyspace).sections().stream()
              .map(part -> dynamicTest(part.title(), () -> run(part, keyspace, fetchSize)));
      scripts.add(dynamicContainer(file.getFileName().toString(), tests));
    }
    return scripts;
  }

  private void run(Script.Section section, String keyspace, int fetchSize) throws SQLException {
    try (Connection connection = connect(keyspace, section.properties())) {
      section.verify(new JdbcEngine(connection, fetchSize));
    }
  }

  private String newKeyspace() throws SQLException {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    try (Statement statement = keptOpen.get(0).createStatement()) {
      statement.execute(
          "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %s}"
              .formatted(name, replicationFactor()));
    }
    return name;
  }

  private Connection connect(String keyspace, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.put("timeZone", "UTC");
    properties.putAll(settings);
    properties.put("keyspace", keyspace);
    return DriverManager.getConnection(url(), properties);
  }
}

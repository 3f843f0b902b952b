package io.ringsql.adapter.calcite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.session.ExecutionOptions;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.type.runtime.Cancellation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans are rejected unless a test allows them, so an answer shows that a key was pushed down. */
class MountTest {
  private static final String ID = "123e4567-e89b-12d3-a456-426614174000";
  @TempDir static Path folder;
  private static Session session;

  @BeforeAll
  static void fill() {
    session = Session.open(url(folder, ""));
    run("CREATE TABLE t (k INT, c INT, v TEXT, PRIMARY KEY ((k), c))");
    run("CREATE TABLE pairs (a TEXT, b BIGINT, v INT, PRIMARY KEY ((a, b)))");
    for (int i = 0; i < 40; i++) {
      run("INSERT INTO t VALUES (" + i + ", 1, 'a'), (" + i + ", 2, NULL)");
      run("INSERT INTO pairs VALUES ('p" + i + "', " + i + ", " + i + ")");
    }
    run("INSERT INTO t VALUES (100, 1, '😀'), (100, 2, 'ﬁ')");
    run(
        "CREATE TABLE typed (id UUID PRIMARY KEY, n VARINT, d DECIMAL, f FLOAT, b BLOB, ip INET, dt DATE,"
            + " tm TIME, ts TIMESTAMP, l LIST<INT>, m MAP<TEXT, DATE>, long_d DECIMAL, fine TIME)");
    run(
        "INSERT INTO typed VALUES ('"
            + ID
            + "', 1234567890123456789, 12.345, 1.5, X'cafe', '10.0.0.1', '2024-02-29',"
            + " '01:02:03.456', '2024-02-29 01:02:03.456', ARRAY[1, 2], MAP['x', DATE '2020-01-02'], 0.1234567, '01:02:03.4567')");
  }

  @AfterAll
  static void close() {
    session.close();
  }

  static Stream<Arguments> lookups() {
    Object[] thirty = IntStream.range(0, 30).boxed().toArray();
    return Stream.of(
        lookup(2, "t WHERE k = ?", 3),
        lookup(0, "t WHERE k = ?", (Object) null),
        lookup(1, "t WHERE k = ? AND c > ? AND v IS NULL", 3, 1),
        lookup(4, "t WHERE k = ? OR k = 5", 3),
        lookup(6, "t WHERE k IN (1, 2, 9)"),
        lookup(6, "t WHERE k BETWEEN ? AND ?", 3, 5),
        lookup(2, "t WHERE CAST(k AS BIGINT) = ?", 3L),
        lookup(2, "t WHERE k = CAST(? AS INT) + 1", 3),
        lookup(2, "t WHERE CAST(? AS INT) IS NULL OR k = ?", 3, 3),
        lookup(60, "t WHERE k IN (" + list(30, i -> "?") + ")", thirty),
        lookup(41, "t WHERE c = 1 AND k IN (" + list(2000, i -> "" + i) + ")"),
        lookup(1, "pairs WHERE (a, b) = (?, ?)", "p1", 1L),
        lookup(2, "pairs WHERE (a, b) IN (('p1', 1), ('p22', 22), ('p3', 4))"),
        lookup(
            30,
            "pairs WHERE (a, b) IN ("
                + list(30, i -> "('p" + (i + 10) + "', " + (i + 10) + ")")
                + ")"),
        lookup(
            25,
            "pairs WHERE a IN ("
                + list(30, i -> "'p" + i + "'")
                + ") AND b IN ("
                + list(25, i -> "" + i)
                + ")"),
        lookup(0, "pairs WHERE a = ? AND b = 1", "p1' OR ''='"),
        lookup(4, "t x JOIN t y ON x.k = y.k WHERE x.k = ?", 3),
        lookup(2, "t x LEFT JOIN t y ON y.k = 77 WHERE x.k = ?", 3),
        lookup(1, "(SELECT k, COUNT(*) FROM t GROUP BY k) WHERE k = ?", 3),
        lookup(1, "t WHERE k = 100 AND v < ?", "ﬁ"),
        lookup(2, "typed, UNNEST(l) AS u (e) WHERE id = ?", ID),
        lookup(0, "typed WHERE id = ?", "no uuid"),
        lookup(3, "(SELECT v FROM t LIMIT 3 OFFSET 2)"),
        lookup(4, "(SELECT * FROM t LIMIT ?)", 4));
  }

  @ParameterizedTest
  @MethodSource("lookups")
  void readsWithoutAScan(int count, String from, Object[] parameters) throws SQLException {
    assertThat(query("", "SELECT COUNT(*) FROM " + from, parameters)).containsExactly("" + count);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t WHERE k > 30 OR v = 'a' AND c = 2",
        "SELECT * FROM t x LEFT JOIN pairs p ON x.k = p.v AND x.c = 1 AND p.b < 3 WHERE x.k < 5",
        "SELECT * FROM t x FULL JOIN pairs p ON x.k = p.v WHERE p.b = 2 OR x.k = 100",
        "SELECT * FROM (SELECT * FROM t ORDER BY k, c LIMIT 5) WHERE c = 2",
        "SELECT * FROM (SELECT k, COUNT(*) OVER () FROM t) WHERE k = 2",
        "SELECT k FROM t WHERE k NOT IN (SELECT v FROM pairs WHERE b < 38)",
        "SELECT k FROM t WHERE EXISTS (SELECT 1 FROM pairs WHERE pairs.v = t.k AND b = 3)",
        "SELECT * FROM (SELECT k FROM t UNION ALL SELECT b FROM pairs) WHERE k = 7",
        "SELECT k, COUNT(*) FROM t GROUP BY ROLLUP (k) HAVING k = 1 OR k IS NULL"
      })
  void answersAsRingSqlDoes(String sql) throws SQLException {
    List<String> expected = new ArrayList<>();
    try (Session direct = Session.open(url(folder, "?fullScan=allow&pushdown=false"));
        Cursor rows = ((Result.Rows) direct.prepare(sql).execute(List.of(), request())).cursor()) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        expected.add(Arrays.stream(row).map(String::valueOf).collect(joining("|")));
      }
    }
    assertThat(query("?fullScan=allow", sql))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void readsParametersAtEachExecution() throws SQLException {
    try (Connection connection = connect("");
        PreparedStatement lookup =
            connection.prepareStatement("SELECT k, v FROM t WHERE k = ? AND c = 1")) {
      for (int key : new int[] {3, 4}) {
        lookup.setInt(1, key);
        assertThat(rows(lookup.executeQuery())).containsExactly(key + "|a");
      }
    }
  }

  /** Calcite pads the texts of a long list of tuples to one length, and then finds fewer rows. */
  @Test
  void matchesUnevenTextsAsCalciteDoesWithoutPushdown() throws SQLException {
    String keys = " IN (" + list(30, i -> "('p" + i + "', " + i + ")") + ")";
    assertThat(query("", "SELECT v FROM pairs WHERE (a, b)" + keys))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            query(
                "?fullScan=allow",
                "SELECT v FROM (SELECT * FROM pairs ORDER BY v LIMIT 99) WHERE (a, b)" + keys));
  }

  @Test
  void guardsScans() throws SQLException {
    String count = "SELECT COUNT(*) FROM t";
    assertFails("54R01", "", count);
    assertThatThrownBy(() -> query("", count))
        .hasMessageContaining("scanTables=public.t")
        .hasMessageNotContaining("hint");
    assertFails("54R01", "", "SELECT * FROM t WHERE v = 'a' LIMIT 1");
    assertFails("54R01", "", "SELECT * FROM t ORDER BY v LIMIT 1");
    assertFails("54R01", "?scanTables=public.pairs", count);
    assertFails("54R02", "?fullScan=allow&maxScanRows=5", count);
    assertThat(query("?scanTables=public.t", count)).containsExactly("82");
    assertThat(query("?fullScan=warn", count)).containsExactly("82");
    assertThat(query("", "SELECT * FROM t LIMIT 3")).hasSize(3);
  }

  @Test
  void keepsValuesWholeOrFails() throws SQLException {
    String row = " FROM typed WHERE id = '" + ID + "'";
    assertThat(
            query(
                "",
                "SELECT id, n, d, f, b = X'cafe', ip, dt, tm, ts, l[2], m['x']"
                    + row
                    + " AND d = 12.345 AND ts > TIMESTAMP '2024-02-29 01:02:03.455' AND dt = DATE '2024-02-29' AND b = X'cafe'"))
        .containsExactly(
            ID
                + "|1234567890123456789|12.345000|1.5|true|10.0.0.1|2024-02-29|01:02:03.456|2024-02-29 01:02:03.456|2|2020-01-02");
    assertFails("22003", "", "SELECT long_d" + row);
    assertFails("22003", "", "SELECT fine" + row);
  }

  @Test
  void givesInstantsToCalciteInUtc() throws SQLException {
    Instant stored = Instant.parse("2024-02-29T01:02:03.456Z");
    try (Connection connection = connect("jdbc:calcite:timeZone=UTC", "");
        PreparedStatement statement =
            connection.prepareStatement("SELECT ts FROM typed WHERE id = ? AND ts = ?")) {
      statement.setString(1, ID);
      statement.setTimestamp(2, Timestamp.from(stored));
      ResultSet result = statement.executeQuery();
      assertThat(result.next()).isTrue();
      assertThat(result.getTimestamp(1).toInstant()).isEqualTo(stored);
    }
    assertThatThrownBy(() -> connect("?timeZone=Asia/Tokyo"))
        .rootCause()
        .hasMessageContaining("Remove timeZone");
  }

  @Test
  void followsSchemaChanges() throws SQLException {
    try (Connection connection = connect("");
        Statement statement = connection.createStatement()) {
      String sql = "SELECT * FROM later WHERE k = 1";
      assertThatThrownBy(() -> statement.executeQuery(sql)).hasMessageContaining("not found");
      run("CREATE TABLE later (k INT PRIMARY KEY)");
      run("INSERT INTO later VALUES (1)");
      assertThat(rows(statement.executeQuery(sql))).containsExactly("1");
      run("ALTER TABLE later ADD \"a\"\"b\" TEXT");
      assertThat(rows(statement.executeQuery(sql))).containsExactly("1|null");
    }
  }

  @Test
  void releasesEverySessionThatItOpens() throws SQLException {
    AtomicInteger released = new AtomicInteger();
    Executor closer =
        close -> {
          close.run();
          released.incrementAndGet();
        };
    try (Connection connection = DriverManager.getConnection("jdbc:calcite:lex=JAVA")) {
      connection
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("r", MountedKeyspace.open(url(folder, ""), closer));
      assertThat(released).hasValue(1);
      try (PreparedStatement lookup = connection.prepareStatement("SELECT * FROM r.t WHERE k = 1");
          PreparedStatement scan = connection.prepareStatement("SELECT * FROM r.t")) {
        released.set(0);
        lookup.executeQuery().close();
        assertThatThrownBy(scan::executeQuery).hasMessageContaining("Full scan");
        assertThat(released).hasValue(2);
      }
    }
  }

  @Test
  void refusesAnUnknownKeyspace() {
    assertThatThrownBy(() -> connect("?keyspace=absent"))
        .rootCause()
        .hasMessageContaining("absent");
  }

  private static void assertFails(String state, String properties, String sql) {
    assertThatThrownBy(() -> query(properties, sql))
        .satisfies(
            thrown ->
                assertThat(Throwables.getCausalChain(thrown))
                    .anyMatch(
                        cause -> cause instanceof SQLException e && state.equals(e.getSQLState())));
  }

  private static Arguments lookup(int count, String from, Object... parameters) {
    return Arguments.of(count, from, parameters);
  }

  private static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(joining(", "));
  }

  private static ConnectionUrl url(Path store, String properties) {
    return ConnectionUrl.parse("jdbc:ringsql:embedded:" + store + properties, new Properties());
  }

  private static ExecutionOptions request() {
    return new ExecutionOptions(0, 0, new Cancellation());
  }

  private static void run(String sql) {
    session.prepare(sql).execute(List.of(), request());
  }

  private static Connection connect(String properties) throws SQLException {
    return connect("jdbc:calcite:", properties);
  }

  private static Connection connect(String calciteUrl, String properties) throws SQLException {
    Properties model = new Properties();
    model.setProperty("lex", "JAVA");
    model.setProperty("schemaFactory", "io.ringsql.adapter.RingSchemaFactory");
    model.setProperty("schema.url", "jdbc:ringsql:embedded:" + folder + properties);
    return DriverManager.getConnection(calciteUrl, model);
  }

  private static List<String> query(String properties, String sql, Object... parameters)
      throws SQLException {
    try (Connection connection = connect(properties);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement.executeQuery());
    }
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}

package io.ringsql.testing.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.testing.serve.TestServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.jdbc.PgResultSet;

/** Sends a value of each type through pgJDBC and back, in text and in binary. */
class ValueRoundTripTest {
  /** A column's type, the name that clients see, what is sent, and what comes back. */
  private record Case(String type, String shownAs, Object sent, Object received) {
    Case(String type, String shownAs, Object value) {
      this(type, shownAs, value, value);
    }
  }

  /** Text that is sent with no type. */
  private record Untyped(String text) {}

  private static final List<Case> CASES =
      List.of(
          new Case("text", "text", "a\t\"é\" 😀"),
          new Case("varchar(9)", "varchar", ""),
          new Case("boolean", "bool", true),
          new Case("tinyint", "int2", (short) -128),
          new Case("int", "int4", Integer.MIN_VALUE),
          new Case("bigint", "int8", Long.MAX_VALUE),
          new Case("varint", "numeric", BigDecimal.TEN.pow(40)),
          new Case("decimal", "numeric", new BigDecimal("-0.000012300")),
          new Case("real", "float4", 1.1f),
          new Case("double", "float8", Double.NaN),
          new Case("double", "float8", 0.1 + 0.2),
          new Case("blob", "bytea", new byte[] {0, -1, '\\'}),
          new Case("date", "date", LocalDate.of(-43, 3, 15)),
          new Case("time", "time", LocalTime.of(23, 59, 59, 999_999_000)),
          new Case("timestamp", "timestamptz", OffsetDateTime.parse("+12345-01-02T03:04:05.678Z")),
          new Case("timestamp", "timestamptz", OffsetDateTime.parse("1969-12-31T23:59:59.999Z")),
          new Case("timeuuid", "uuid", UUID.fromString("50554d6e-29bb-11e5-b345-feff819cdc9f")),
          new Case("inet", "inet", new Untyped("0:0:0:0:0:0:0:1"), "::1"),
          new Case("duration", "interval", new Untyped("1 mon 02:00:00"), "1 mon 02:00:00"),
          new Case("duration", "interval", new Untyped("-1y2d"), "-1 years -2 days"),
          new Case("jsonb", "jsonb", new Untyped("{\"a\":1}"), "{\"a\": 1}"),
          new Case("list<text>", "_text", new String[] {"", "NULL", "a,\"b\\"}),
          new Case("set<int>", "_int4", new Integer[] {2, 1, 2}, new Integer[] {1, 2}),
          new Case("set<tinyint>", "_int2", new Untyped("{2,1}"), new Short[] {1, 2}),
          new Case("set<text>", "_text", "{b,a}", new String[] {"a", "b"}),
          new Case("vector<float, 2>", "_float4", new Float[] {0.5f, -1f}),
          new Case(
              "map<int, blob>", "json", new Untyped("{\"1\": \"\\\\xff\"}"), "{\"1\":\"\\\\xff\"}"),
          new Case(
              "tuple<int, date>",
              "json",
              "[1, \"2020-01-02\"]",
              "{\"f1\":1,\"f2\":\"2020-01-02\"}"),
          new Case("list<frozen<list<int>>>", "json", new int[][] {{1}, {2}}, "[[1],[2]]"));

  private static TestServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    server = new TestServer(folder);
    try (Connection connection = DriverManager.getConnection(server.postgresUrl())) {
      String columns =
          IntStream.range(0, CASES.size())
              .mapToObj(i -> "c" + i + " " + CASES.get(i).type())
              .collect(joining(", "));
      new CopyClient(connection).run("CREATE TABLE t (k TEXT PRIMARY KEY, " + columns + ")");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"binaryTransfer=false", "prepareThreshold=-1"})
  void eachValueComesBack(String mode) throws Exception {
    try (Connection connection = DriverManager.getConnection(server.postgresUrl() + "&" + mode);
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO t VALUES (?" + ", ?".repeat(CASES.size()) + ")")) {
      insert.setString(1, mode);
      for (int i = 0; i < CASES.size(); i++) {
        if (CASES.get(i).sent() instanceof Untyped untyped) {
          insert.setObject(i + 2, untyped.text(), Types.OTHER);
        } else {
          insert.setObject(i + 2, CASES.get(i).sent());
        }
      }
      insert.executeUpdate();
      assertRow(connection, mode);

      CopyClient client = new CopyClient(connection);
      for (String form : List.of("text", "csv", "binary")) {
        String options = " (FORMAT " + form + ")";
        byte[] copied =
            client.bytes(
                "COPY (DELETE FROM t WHERE k = '" + mode + "' RETURNING *) TO STDOUT" + options);
        client.load("COPY t FROM STDIN" + options, copied, 100);
        assertRow(connection, mode);
      }
    }
  }

  private static void assertRow(Connection connection, String key) throws SQLException {
    try (PreparedStatement select = connection.prepareStatement("SELECT * FROM t WHERE k = ?")) {
      select.setString(1, key);
      ResultSet row = select.executeQuery();
      assertThat(row.next()).isTrue();
      for (int i = 0; i < CASES.size(); i++) {
        Case each = CASES.get(i);
        assertThat(read(row, i + 2, each.received().getClass()))
            .as(each.type())
            .isEqualTo(each.received());
        assertThat(
                PgType.ofOid(row.unwrap(PgResultSet.class).getColumnOID(i + 2))
                    .map(PgType::typeName))
            .hasValue(each.shownAs());
      }
    }
  }

  private static Object read(ResultSet row, int column, Class<?> type) throws SQLException {
    if (type == String.class) {
      return row.getString(column);
    } else if (type == byte[].class) {
      return row.getBytes(column);
    }
    return type.isArray() ? row.getArray(column).getArray() : row.getObject(column, type);
  }
}

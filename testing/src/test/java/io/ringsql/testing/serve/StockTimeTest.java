package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Timestamps through Avatica's Java client, which converts them by a zone that it does not send.
 */
@Tag("cluster")
final class StockTimeTest {
  private static final String TABLE =
      "CREATE TABLE t (k INT PRIMARY KEY, ts TIMESTAMP, l LIST<TIMESTAMP>)";
  private static final String READ = "SELECT ts FROM t WHERE k = 1";
  private static final List<String> SERIALIZATIONS = List.of("json", "protobuf");
  private static final Instant NOON = Instant.parse("2024-07-01T12:00:00Z");
  private static final LocalDateTime NINE = LocalDateTime.parse("2024-07-01T09:00");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "Asia/Kathmandu"})
  void nineOClockIsNineOClockInAJvmIn(String zone) throws Exception {
    try (TestServer elsewhere = new TestServer(folder.resolve("elsewhere"));
        Relay relay = new Relay(elsewhere)) {
      relay.showItself();
      Process process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-Duser.timezone=" + zone,
                  "-cp",
                  System.getProperty("java.class.path"),
                  StockTimeTest.class.getName(),
                  relay.address(),
                  folder.toString())
              .redirectErrorStream(true)
              .start();
      try {
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
            .contains("checked 10 connections in " + zone);
      } finally {
        process.destroyForcibly().waitFor();
      }
    }
  }

  /**
   * Tries a server on another machine with each way to name our zone, and one on ours with none.
   */
  public static void main(String[] arguments) throws SQLException {
    String zone = ZoneId.systemDefault().getId();
    String far = arguments[0];
    int checked = 0;
    try (TestServer near = new TestServer(Path.of(arguments[1], "near"));
        Connection ownNear = near.connect("");
        Connection ownFar = DriverManager.getConnection("jdbc:ringsql:avatica://" + far)) {
      ownNear.createStatement().execute(TABLE);
      ownFar.createStatement().execute(TABLE);
      for (String form : SERIALIZATIONS) {
        Connection bySql = TestServer.stockAt(far, form, "", Map.of());
        bySql.createStatement().execute("SET TIME ZONE '" + zone + "'");
        Map<Connection, Connection> owns =
            Map.of(
                near.stock(form, "", Map.of()),
                ownNear,
                near.stock(form, ";timeZone=" + zone, Map.of("timeZone", zone)),
                ownNear,
                TestServer.stockAt(far, form, "", Map.of("timezone", zone)),
                ownFar,
                TestServer.stockAt(far + "?timeZone=" + zone, form, "", Map.of()),
                ownFar,
                bySql,
                ownFar);
        for (Map.Entry<Connection, Connection> pair : owns.entrySet()) {
          try (Connection stock = pair.getKey()) {
            assertNineOClock(stock, pair.getValue());
            assertNoonIsShared(stock, pair.getValue());
            checked++;
          }
        }
      }
    }
    try (TestServer near = new TestServer(Path.of(arguments[1], "near"));
        Connection stock = near.stock("json", "", Map.of())) {
      stock.createStatement().execute("SET TIME ZONE 'UTC'");
      assertFails("55000", () -> row(stock, READ));
    }
    System.out.println("checked " + checked + " connections in " + zone);
  }

  /**
   * The client itself refuses {@code java.time}, so those values go as JDBC's classes or as text.
   */
  private static void assertNineOClock(Connection stock, Connection own) throws SQLException {
    OffsetDateTime here = NINE.atZone(ZoneId.systemDefault()).toOffsetDateTime();
    Timestamp nine = Timestamp.valueOf(NINE);
    for (Object value :
        List.of(
            nine,
            Date.from(here.toInstant()),
            "2024-07-01 09:00",
            NINE.toString(),
            here.toString())) {
      write(stock, value);
      assertReadsNine(stock, "SELECT ts FROM t WHERE k = 1");
      assertThat(row(own, READ).getObject(1, Instant.class)).isEqualTo(here.toInstant());
      PreparedStatement find = stock.prepareStatement(READ + " AND ts = ?");
      find.setObject(1, value);
      assertThat(find.executeQuery().next()).isTrue();
    }
    for (Object value : List.of(NINE, here)) {
      assertThatThrownBy(() -> write(stock, value))
          .hasMessageContaining(value.getClass().getName());
      write(own, value);
      assertReadsNine(stock, READ);
    }
    assertReadsNine(stock, "SELECT CAST(ts AS TIMESTAMP) FROM t WHERE k = 1");
    assertReadsNine(stock, "VALUES TIMESTAMP '2024-07-01 09:00'");
    assertThat(query(stock, "SELECT EXTRACT(HOUR FROM ts) FROM t WHERE k = 1"))
        .containsExactly("9");

    PreparedStatement list = stock.prepareStatement("INSERT INTO t (k, l) VALUES (1, ?)");
    list.setArray(1, stock.createArrayOf("TIMESTAMP", new Object[] {nine}));
    list.executeUpdate();
    ResultSet row = row(stock, "SELECT l, l[1] = ts, MAP[1, ts] FROM t WHERE k = 1");
    assertThat((Object[]) row.getArray(1).getArray()).containsExactly(nine);
    assertThat(row.getBoolean(2)).isTrue();
    assertThat(row.getString(3))
        .contains(
            "2024-07-01 09:00:00"
                + DateTimeFormatter.ofPattern("xxx").format(here).replace(":00", ""));
  }

  private static void assertReadsNine(Connection stock, String sql) throws SQLException {
    ResultSet row = row(stock, sql);
    assertThat(row.getTimestamp(1).toLocalDateTime()).isEqualTo(NINE);
    assertThat(row.getObject(1)).isEqualTo(Timestamp.valueOf(NINE));
    assertThat(row.getString(1)).isEqualTo("2024-07-01 09:00:00.000");
    assertThat(row.getDate(1).toLocalDate()).isEqualTo(NINE.toLocalDate());
    assertThat(row.getTime(1).toLocalTime()).isEqualTo(NINE.toLocalTime());
    assertThatThrownBy(() -> row.getObject(1, LocalDateTime.class))
        .hasMessageContaining("cannot convert");
  }

  private static void assertNoonIsShared(Connection stock, Connection own) throws SQLException {
    write(own, NOON);
    assertThat(row(stock, READ).getTimestamp(1).toInstant()).isEqualTo(NOON);
    write(stock, Timestamp.from(NOON.plusMillis(1)));
    assertThat(row(own, READ).getObject(1, Instant.class)).isEqualTo(NOON.plusMillis(1));
  }

  @Test
  void fromAnotherMachineAnInstantIsRefusedUntilTheZoneIsNamed() throws Exception {
    try (TestServer server = serverWithTable("");
        Relay relay = new Relay(server)) {
      relay.showItself();
      try (Connection stock = relay.stock("protobuf", ";timeZone=UTC")) {
        assertFails("55000", () -> write(stock, Timestamp.from(NOON)))
            .hasMessageContaining("timezone");
        write(stock, "2024-07-01 12:00Z");
        assertFails("55000", () -> query(stock, READ));
        assertThat(query(stock, "SELECT k, ts::text FROM t WHERE k = 1"))
            .containsExactly("1 | 2024-07-01 12:00:00");

        stock.createStatement().execute("SET TIME ZONE 'UTC'");
        assertThat(row(stock, READ).getTimestamp(1).toInstant()).isEqualTo(NOON);
      }
    }
  }

  @Test
  void theServersUrlNamesTheZoneOfAllClients() throws Exception {
    try (TestServer server = serverWithTable("?timeZone=UTC");
        Relay relay = new Relay(server);
        Connection own = server.connect("")) {
      relay.showItself();
      try (Connection near = server.stock("json", ";timeZone=UTC", Map.of());
          Connection far = relay.stock("protobuf", ";timeZone=UTC")) {
        assertNoonIsShared(near, own);
        assertNoonIsShared(far, own);
      }
    }
  }

  @Test
  void aZoneThatTheClientNamedOutlastsSetTimeZone() throws SQLException {
    try (TestServer server = serverWithTable("");
        Connection own = server.connect("");
        Connection stock = server.stock("json", "", Map.of("timezone", "Asia/Kathmandu"))) {
      stock.createStatement().execute("SET TIME ZONE 'Asia/Tokyo'");

      assertNoonIsShared(stock, own);
      assertThat(query(stock, "SELECT EXTRACT(HOUR FROM ts) FROM t WHERE k = 1"))
          .containsExactly("21");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/New_York"})
  void aSetTimeZoneAgainstTheServersUrlShiftsNoInstant(String zone) throws SQLException {
    try (TestServer server = serverWithTable("?timeZone=" + zone);
        Connection own = server.connect("");
        Connection stock = server.stock("json", ";timeZone=" + zone, Map.of())) {
      write(own, NOON);
      stock.createStatement().execute("SET TIME ZONE 'Asia/Tokyo'");

      assertFails("55000", () -> row(stock, READ));
      assertFails("55000", () -> write(stock, Timestamp.from(NOON)));
      assertThat(query(stock, "SELECT ts::text FROM t WHERE k = 1"))
          .containsExactly("2024-07-01 21:00:00+09");
      stock.createStatement().execute("SET TIME ZONE '" + zone + "'");
      assertNoonIsShared(stock, own);
    }
  }

  @Test
  void aZoneThatTheClientWouldMisreadIsRefused() {
    try (TestServer server = new TestServer(folder)) {
      assertThatThrownBy(() -> server.stock("json", "", Map.of("timezone", "+05:45")))
          .hasMessageContaining("Write it as GMT+05:45");
    }
  }

  @Test
  void anHourThatTheClocksRepeatIsNotGuessed() throws SQLException {
    Instant first = Instant.parse("2024-11-03T05:30:00Z");
    try (TestServer server = serverWithTable("");
        Connection stock = server.stock("protobuf", "", Map.of("timezone", "America/New_York"))) {
      assertFails("22007", () -> write(stock, Timestamp.from(first)))
          .hasMessageContaining("2024-11-03T01:30 twice");
      write(stock, first.toString());
      assertFails("22007", () -> query(stock, READ));
      assertThat(query(stock, "SELECT ts::text FROM t WHERE k = 1"))
          .containsExactly("2024-11-03 01:30:00-04");

      write(stock, first.plusSeconds(3600).toString());
      assertThat(query(stock, READ)).containsExactly("2024-11-03 01:30:00.000");
    }
  }

  private TestServer serverWithTable(String properties) throws SQLException {
    TestServer server =
        new TestServer(folder, properties, false, Protection.NONE, ServerLimits.DEFAULT);
    try (Connection own = server.connect("")) {
      own.createStatement().execute(TABLE);
    }
    return server;
  }

  private static void write(Connection connection, Object value) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (k, ts) VALUES (1, ?)")) {
      insert.setObject(1, value);
      insert.executeUpdate();
    }
  }

  private static ResultSet row(Connection connection, String sql) throws SQLException {
    ResultSet row = connection.createStatement().executeQuery(sql);
    assertThat(row.next()).isTrue();
    return row;
  }
}

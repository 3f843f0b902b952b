package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.node.TestRing;
import io.ringsql.testing.command.Commands.Started;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a JVM of any zone, nine o'clock is read as nine o'clock, however it was written. */
@Tag("cluster")
final class ClientZonesTest {
  private static final List<LocalDateTime> MORNINGS =
      List.of(LocalDateTime.parse("2024-01-01T09:00"), LocalDateTime.parse("2024-07-01T09:00"));
  private static final int WAYS_TO_WRITE = 4;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "America/New_York, Asia/Kathmandu, -05, -04, 14:00, 13:00",
    "Asia/Kathmandu, America/New_York, +05:45, +05:45, 03:15, 03:15"
  })
  void onEveryUrl(
      String clientZone,
      String serverZone,
      String winterOffset,
      String summerOffset,
      String winterInUtc,
      String summerInUtc)
      throws Exception {
    try (Commands commands = new Commands(folder);
        TestRing ring = TestRing.start(folder.resolve("ring"), 1)) {
      String served =
          "jdbc:ringsql:embedded:" + folder.resolve("served") + "?timeZone=Europe/Paris";
      Started server =
          commands.startInZone(serverZone, Main.class, "serve", served, "--listen", "127.0.0.1:0");
      String[] urls = {
        "jdbc:ringsql:embedded:" + folder.resolve("embedded"),
        "jdbc:ringsql:ring://" + ring.location(),
        "jdbc:ringsql:cassandra://" + TestCassandra.shared().location(),
        "jdbc:ringsql:avatica://"
            + Files.readString(server.ready().out()).substring("ready ".length()).strip()
      };

      Started client = commands.startInZone(clientZone, ClientZonesTest.class, urls);

      assertThat(client.process().waitFor()).as(Files.readString(client.err())).isZero();
      List<String> expected = new ArrayList<>();
      for (int i = 0; i < urls.length; i++) {
        expected.addAll(nineOClock("2024-01-01", winterOffset, winterInUtc));
        expected.addAll(nineOClock("2024-07-01", summerOffset, summerInUtc));
      }
      assertThat(Files.readAllLines(client.out())).containsExactlyElementsOf(expected);
    }
  }

  private static List<String> nineOClock(String day, String offset, String inUtc) {
    String read =
        ("DAY 09:00:00%s | DAY 09:00:00.0 | DAY 09:00:00.0 | DAY | 09:00:00 | DAYT09:00 | DAYT09:00"
                + " | DAYT09:00 | DAY | 09:00 | 9 | DAYT%s:00Z | DAY 09:00:00.0 | 9")
            .formatted(offset, inUtc);
    return Collections.nCopies(WAYS_TO_WRITE, read.replace("DAY", day));
  }

  /** Writes each morning in each way, finds it by the same value, and prints what getters give. */
  public static void main(String[] urls) throws SQLException {
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        String keyspace = "zones_" + UUID.randomUUID().toString().replace("-", "");
        statement.execute(
            "CREATE KEYSPACE "
                + keyspace
                + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        statement.execute("USE " + keyspace);
        statement.execute(
            "CREATE TABLE shift (way INT, starts TIMESTAMP, PRIMARY KEY (way, starts))");
        for (LocalDateTime morning : MORNINGS) {
          List<Object> ways =
              List.of(
                  morning,
                  Timestamp.valueOf(morning),
                  morning.atZone(ZoneId.systemDefault()).toOffsetDateTime(),
                  morning.toString().replace('T', ' '));
          for (int way = 0; way < WAYS_TO_WRITE; way++) {
            System.out.println(writeAndRead(connection, way, ways.get(way)));
          }
        }
      }
    }
  }

  private static String writeAndRead(Connection connection, int way, Object value)
      throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO shift VALUES (?, ?)");
        PreparedStatement select =
            connection.prepareStatement(
                "SELECT starts, CAST(starts AS TIMESTAMP), EXTRACT(HOUR FROM starts) FROM shift"
                    + " WHERE way = ? AND starts = ?")) {
      for (PreparedStatement statement : List.of(insert, select)) {
        statement.setInt(1, way);
        statement.setObject(2, value);
        statement.execute();
      }
      ResultSet row = select.getResultSet();
      if (!row.next()) {
        return value + " is not found";
      }
      return Stream.of(
              row.getString(1),
              row.getObject(1),
              row.getTimestamp(1),
              row.getDate(1),
              row.getTime(1),
              row.getObject(1, LocalDateTime.class),
              row.getObject(1, OffsetDateTime.class).toLocalDateTime(),
              row.getObject(1, ZonedDateTime.class).toLocalDateTime(),
              row.getObject(1, LocalDate.class),
              row.getObject(1, LocalTime.class),
              row.getObject(1, Calendar.class).get(Calendar.HOUR_OF_DAY),
              row.getObject(1, Instant.class),
              row.getTimestamp(2),
              row.getInt(3))
          .map(Object::toString)
          .collect(Collectors.joining(" | "));
    }
  }
}

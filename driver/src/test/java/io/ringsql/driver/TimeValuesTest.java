package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.value.Interval;
import io.ringsql.driver.columns.ColumnFamilies;
import io.ringsql.driver.columns.ColumnParent;
import io.ringsql.driver.columns.ColumnPath;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times in a session whose zone is neither the JVM's nor UTC. */
class TimeValuesTest extends EmbeddedTest {
  private static final LocalDateTime NIGHT = LocalDateTime.parse("2024-01-01T03:00");
  private static final Instant NIGHT_THERE = Instant.parse("2023-12-31T21:15:00Z");
  private static final String STORED = "TIMESTAMPTZ '2023-12-31 21:15:00Z'";
  private static final String SHOWN = "2024-01-01 03:00:00+05:45";
  private static final Calendar HONOLULU =
      Calendar.getInstance(TimeZone.getTimeZone("Pacific/Honolulu"), Locale.ROOT);

  @Override
  String url() {
    return super.url() + "?timeZone=Asia/Kathmandu";
  }

  @Test
  void theZoneIsTheJvmsUnlessOneIsGiven() throws SQLException {
    try (Connection plain = DriverManager.getConnection(super.url() + "?timeZone=")) {
      ResultSet row = plain.createStatement().executeQuery("SELECT " + STORED);
      assertThat(row.next()).isTrue();
      assertThat(row.getObject(1, ZonedDateTime.class))
          .hasToString(NIGHT_THERE.atZone(ZoneId.systemDefault().normalized()).toString());
    }
    assertThat(Stream.of(new RingDriver().getPropertyInfo(super.url(), new Properties())))
        .filteredOn(property -> property.name.equals("timeZone"))
        .extracting(property -> property.value)
        .containsExactly(ZoneId.systemDefault().getId());
  }

  @Test
  void anInstantIsShownInTheSessionsZone() throws SQLException {
    ResultSet row = firstRow("SELECT " + STORED);

    assertThat(row.getString(1)).isEqualTo(SHOWN);
    assertThat(row.getClob(1).getSubString(1, 99)).isEqualTo(SHOWN);
    assertThat(row.getObject(1)).isEqualTo(Timestamp.from(NIGHT_THERE));
    assertThat(row.getTimestamp(1, HONOLULU)).isEqualTo(Timestamp.from(NIGHT_THERE));
    assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo(NIGHT);
    assertThat(row.getObject(1, OffsetDateTime.class)).hasToString("2024-01-01T03:00+05:45");
    assertThat(row.getObject(1, OffsetTime.class)).hasToString("03:00+05:45");
    assertThat(row.getObject(1, Calendar.class).get(Calendar.HOUR_OF_DAY)).isEqualTo(3);
    assertThat(row.getDate(1)).isEqualTo(Date.valueOf("2024-01-01"));
    assertThat(row.getTime(1)).isEqualTo(Time.valueOf("03:00:00"));
    assertThat(row.getDate(1, HONOLULU).getTime()).isEqualTo(millis("2023-12-31T00:00-10:00"));
    assertThat(row.getTime(1, HONOLULU).getTime()).isEqualTo(millis("1970-01-01T11:15-10:00"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-01 03:00:00.123456",
        "1850-01-01 00:00:00.5",
        "1500-03-01 09:00:00.5",
        "0001-01-01 00:00:00.5"
      })
  void aZonelessTimestampShowsItsOwnClockTimeInTheDefaultZone(String text) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE '" + ZoneId.systemDefault() + "'");
    }
    ResultSet row = firstRow("SELECT TIMESTAMP '" + text + "'");

    assertThat(row.getString(1)).isEqualTo(text);
    assertThat(row.getObject(1)).isEqualTo(Timestamp.valueOf(text));
    assertThat(row.getTimestamp(1)).hasToString(text);
    assertThat(row.getDate(1)).hasToString(text.substring(0, 10));
    assertThat(row.getObject(1, ZonedDateTime.class).toLocalDateTime())
        .isEqualTo(LocalDateTime.parse(text.replace(' ', 'T')));
  }

  @Test
  void whatHasNoZoneIsPlacedByTheCalendarOrElseTheSession() throws SQLException {
    ResultSet row =
        firstRow(
            "SELECT TIMESTAMP '2024-01-01 03:00', '2024-01-01 03:00', DATE '2024-01-01', '2024-01-01 03:00Z'");

    assertThat(row.getTimestamp(1).toInstant()).isEqualTo(NIGHT_THERE);

    assertThat(row.getObject(1, Instant.class)).isEqualTo(NIGHT_THERE);
    assertThat(row.getTimestamp(1, HONOLULU).getTime()).isEqualTo(millis("2024-01-01T03:00-10:00"));
    assertThat(row.getTimestamp(2).toInstant()).isEqualTo(NIGHT_THERE);
    assertThat(row.getTimestamp(2, HONOLULU)).isEqualTo(row.getTimestamp(1, HONOLULU));
    assertThat(row.getTimestamp(3).getTime()).isEqualTo(millis("2024-01-01T00:00+05:45"));
    assertThat(row.getTimestamp(3, HONOLULU).getTime()).isEqualTo(millis("2024-01-01T00:00-10:00"));
    assertThat(row.getTimestamp(4, HONOLULU).getTime()).isEqualTo(millis("2024-01-01T03:00Z"));
  }

  @Test
  void aZoneThatIsAnOffsetPlacesADateToo() throws SQLException {
    try (Connection east = DriverManager.getConnection(super.url() + "?timeZone=UTC+05:00")) {
      ResultSet row = east.createStatement().executeQuery("SELECT DATE '2024-01-01'");
      assertThat(row.next()).isTrue();
      assertThat(row.getTimestamp(1).getTime()).isEqualTo(millis("2024-01-01T00:00+05:00"));
    }
  }

  @Test
  void anOldTimestampIsFoundAndReadAsItWasWritten() throws SQLException {
    Timestamp old = Timestamp.valueOf("1500-03-01 09:00:00");
    statement.execute("CREATE TABLE events (at TIMESTAMP PRIMARY KEY)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO events VALUES (?)");
    insert.setTimestamp(1, old);
    insert.execute();

    assertThat(echo("(SELECT at FROM events WHERE at = ?)", old.toInstant()).getTimestamp(1))
        .isEqualTo(old);
  }

  @Test
  void aTargetTypeConvertsInTheSessionsZone() throws SQLException {
    assertThat(typed(NIGHT, Types.TIMESTAMP)).isEqualTo("2024-01-01 03:00:00");
    assertThat(typed("2024-01-01 03:00", Types.TIMESTAMP)).isEqualTo("2024-01-01 03:00:00");
    assertThat(typed(LocalDate.of(2024, 1, 1), Types.TIMESTAMP)).isEqualTo("2024-01-01 00:00:00");
    assertThat(typed("2023-12-31 21:15Z", Types.TIMESTAMP)).isEqualTo(SHOWN);
    assertThat(typed(Timestamp.from(NIGHT_THERE), Types.TIMESTAMP)).isEqualTo(SHOWN);
    assertThat(typed(NIGHT, Types.TIMESTAMP_WITH_TIMEZONE)).isEqualTo(SHOWN);
    assertThat(typed(NIGHT_THERE, Types.VARCHAR)).isEqualTo(SHOWN);
    assertThat(typed(NIGHT_THERE, Types.DATE)).isEqualTo("2024-01-01");
    assertThat(typed(NIGHT_THERE, Types.TIME)).isEqualTo("03:00:00");
    assertThat(typed(OffsetTime.parse("21:15Z"), Types.TIME_WITH_TIMEZONE)).isEqualTo("03:00:00");
    assertThat(echo("?", LocalTime.of(3, 0)).getObject(1, OffsetTime.class))
        .hasToString("03:00+05:45");
  }

  @Test
  void nestedTimestampsAreInTheSessionsZone() throws SQLException {
    ResultSet row = firstRow("SELECT ARRAY[%1$s], ROW(%1$s), MAP['a', %1$s]".formatted(STORED));
    Array made = connection.createArrayOf("TIMESTAMP", new Object[] {NIGHT});

    assertThat(row.getString(1)).isEqualTo("[\"" + SHOWN + "\"]");
    assertThat(row.getArray(1)).hasToString(row.getString(1));
    assertThat(rows(row.getArray(1).getResultSet())).containsExactly("1|" + SHOWN);
    assertThat(row.getObject(1, LocalDateTime[].class)).containsExactly(NIGHT);
    assertThat(row.getObject(2, Struct.class).toString()).contains(SHOWN);
    assertThat(row.getObject(3)).isEqualTo(Map.of("a", Timestamp.from(NIGHT_THERE)));
    assertThat(made.getArray()).isEqualTo(new Timestamp[] {Timestamp.from(NIGHT_THERE)});
    assertThat(echo("?", List.of(NIGHT)).getArray(1).getArray())
        .isEqualTo(new Timestamp[] {Timestamp.from(NIGHT_THERE)});
  }

  @Test
  void anInListTakesBothKindsOfTimestamp() throws SQLException {
    PreparedStatement select =
        connection.prepareStatement("SELECT 1 WHERE " + STORED + " IN (?, ?)");
    select.setObject(1, Instant.EPOCH);
    select.setObject(2, NIGHT);

    assertThat(rows(select.executeQuery())).containsExactly("1");
  }

  @Test
  void aColumnFamilysValuesAreInTheSessionsZone() throws SQLException {
    statement.execute(
        "CREATE TABLE log (key TEXT, name TIMESTAMP, value TEXT, PRIMARY KEY (key, name))");
    ColumnFamilies families = connection.unwrap(ColumnFamilies.class);
    ColumnPath path = new ColumnPath(new ColumnParent("log", null), NIGHT);
    families.insert("k", path, "v");

    assertThat(families.get("k", path).orElseThrow().name()).isEqualTo(Timestamp.from(NIGHT_THERE));
  }

  @Test
  void anIntervalIsADurationOrAPeriodWhereThatLosesNothing() throws SQLException {
    ResultSet row =
        firstRow(
            "SELECT INTERVAL '1 day 02:00', INTERVAL '14 months 3 days', INTERVAL '1 mon 1 s'");

    assertThat(row.getObject(1, Duration.class)).isEqualTo(Duration.ofHours(26));
    assertThat(row.getObject(2, Period.class)).isEqualTo(Period.of(1, 2, 3));
    assertThat(row.getObject(3)).isEqualTo(new Interval(1, 0, Duration.ofSeconds(1)));
    assertThat(row.getObject(3, TemporalAmount.class)).isEqualTo(row.getObject(3));
    assertFails("22018", () -> row.getObject(1, Period.class));
    assertFails("22018", () -> row.getObject(2, Duration.class));
    assertThat(echo(STORED + " + ?", Duration.ofHours(1)).getString(1))
        .isEqualTo("2024-01-01 04:00:00+05:45");
    assertThat(echo(STORED + " + ?", Period.ofMonths(1)).getString(1))
        .isEqualTo("2024-02-01 03:00:00+05:45");
  }

  @Test
  void metadataTellsTheKindsApart() throws SQLException {
    ResultSetMetaData columns =
        firstRow("SELECT " + STORED + ", TIMESTAMP '2024-01-01 03:00', INTERVAL '1 day'")
            .getMetaData();

    assertThat(described(columns, 1)).isEqualTo("93 TIMESTAMP java.sql.Timestamp 3");
    assertThat(described(columns, 2))
        .isEqualTo("93 TIMESTAMP WITHOUT TIME ZONE java.sql.Timestamp 6");
    assertThat(described(columns, 3)).isEqualTo("1111 INTERVAL " + Interval.class.getName() + " 6");
    assertThat(columns.getColumnDisplaySize(1)).isGreaterThanOrEqualTo(SHOWN.length() + 4);
  }

  private static String described(ResultSetMetaData columns, int column) throws SQLException {
    return "%s %s %s %s"
        .formatted(
            columns.getColumnType(column),
            columns.getColumnTypeName(column),
            columns.getColumnClassName(column),
            columns.getScale(column));
  }

  private String typed(Object value, int sqlType) throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ?");
    select.setObject(1, value, sqlType);
    return rows(select.executeQuery()).get(0);
  }

  private ResultSet echo(String expression, Object value) throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT " + expression);
    select.setObject(1, value);
    ResultSet row = select.executeQuery();
    assertThat(row.next()).isTrue();
    return row;
  }

  private static long millis(String time) {
    return OffsetDateTime.parse(time).toInstant().toEpochMilli();
  }
}

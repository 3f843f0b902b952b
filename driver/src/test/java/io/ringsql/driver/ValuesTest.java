package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest extends EmbeddedTest {
  private static final Instant MOMENT = Instant.parse("2024-03-10T02:30:00.123Z");
  private static final String MOMENT_TEXT = "2024-03-10 02:30:00.123";
  private static final UUID ID = UUID.fromString("123e4567-e89b-42d3-a456-426614174000");

  @Override
  String url() {
    return super.url() + "?timeZone=UTC";
  }

  static Stream<Arguments> values() {
    return Stream.of(
        Arguments.of("TEXT", "İı😀", "İı😀", "İı😀"),
        Arguments.of("TINYINT", (byte) -128, -128, "-128"),
        Arguments.of("SMALLINT", (short) 7, 7, "7"),
        Arguments.of("BIGINT", Long.MIN_VALUE, Long.MIN_VALUE, "-9223372036854775808"),
        Arguments.of(
            "VARINT",
            BigInteger.TEN.pow(30),
            new BigDecimal(BigInteger.TEN.pow(30)),
            "1" + "0".repeat(30)),
        Arguments.of("DECIMAL", new BigDecimal("1.500"), new BigDecimal("1.500"), "1.500"),
        Arguments.of("FLOAT", 0.1f, 0.1f, "0.1"),
        Arguments.of("BOOLEAN", true, true, "true"),
        Arguments.of("BLOB", new byte[] {1, -1}, new byte[] {1, -1}, "0x01ff"),
        Arguments.of("UUID", ID, ID, ID.toString()),
        Arguments.of("DATE", LocalDate.of(1500, 3, 1), Date.valueOf("1500-03-01"), "1500-03-01"),
        Arguments.of("DATE", Date.valueOf("2024-03-10"), Date.valueOf("2024-03-10"), "2024-03-10"),
        Arguments.of("TIME", Time.valueOf("23:59:58"), Time.valueOf("23:59:58"), "23:59:58"),
        Arguments.of("TIMESTAMP", MOMENT, Timestamp.from(MOMENT), MOMENT_TEXT),
        Arguments.of("TIMESTAMP", Timestamp.from(MOMENT), Timestamp.from(MOMENT), MOMENT_TEXT),
        Arguments.of(
            "TIMESTAMP",
            LocalDateTime.parse("2024-03-10T02:30:00.123"),
            Timestamp.from(MOMENT),
            MOMENT_TEXT),
        Arguments.of(
            "TIMESTAMP",
            MOMENT.atOffset(ZoneOffset.ofHours(9)).withOffsetSameInstant(ZoneOffset.UTC),
            Timestamp.from(MOMENT),
            MOMENT_TEXT));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueComesBackAsItWasSet(String type, Object bound, Object standard, String text)
      throws SQLException {
    ResultSet row = stored(type, bound);

    assertThat(row.getObject(1, bound.getClass())).isEqualTo(bound);
    assertThat(row.getObject(1)).isEqualTo(standard);
    assertThat(row.getString(1)).isEqualTo(text);
    assertThat(row.getMetaData().getColumnClassName(1)).isEqualTo(standard.getClass().getName());
  }

  @Test
  void aTimeKeepsItsNanoseconds() throws SQLException {
    LocalTime time = LocalTime.of(1, 2, 3, 123_456_789);

    assertThat(stored("TIME", time).getObject(1, LocalTime.class)).isEqualTo(time);
  }

  @Test
  void aCalendarPlacesADateButNotATimestamp() throws SQLException {
    Calendar tokyo =
        Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"), Locale.forLanguageTag("th-TH"));
    Date midnightThere = new Date(Instant.parse("2024-03-09T15:00:00Z").toEpochMilli());
    PreparedStatement select =
        connection.prepareStatement("SELECT CAST(? AS DATE), CAST(? AS TIMESTAMPTZ)");
    select.setDate(1, midnightThere, tokyo);
    select.setTimestamp(2, Timestamp.from(MOMENT), tokyo);

    ResultSet row = select.executeQuery();

    assertThat(row.next()).isTrue();
    assertThat(row.getString(1)).isEqualTo("2024-03-10");
    assertThat(row.getDate(1, tokyo)).isEqualTo(midnightThere);
    assertThat(row.getTimestamp(2, tokyo).toInstant()).isEqualTo(MOMENT);
  }

  @Test
  void gettersConvertOrSayWhyNot() throws SQLException {
    ResultSet row = firstRow("SELECT -2.7, '42', 3000000000, 'x', CAST(NULL AS INT)");

    assertThat(row.getInt(1)).isEqualTo(-2);
    assertThat(row.getLong(2)).isEqualTo(42);
    assertThat(row.wasNull()).isFalse();
    assertFails("22003", () -> row.getInt(3));
    assertFails("22018", () -> row.getDouble(4));
    assertThat(row.getInt(5)).isZero();
    assertThat(row.wasNull()).isTrue();
    assertFails("07009", () -> row.getInt(6));
    assertFails("42703", () -> row.getInt("missing"));
  }

  @Test
  void anArrayIsAJdbcArray() throws SQLException {
    ResultSet row = firstRow("SELECT ARRAY[1, NULL, 3]");

    assertThat(row.getArray(1).getArray()).isEqualTo(new Integer[] {1, null, 3});
    assertThat(rows(row.getArray(1).getResultSet(2, 5))).containsExactly("2|null", "3|3");
    assertThat(row.getString(1)).isEqualTo("[1,null,3]");
  }

  @Test
  void streamsAreReadUpToTheLimit() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (k, c, v) VALUES (1, 1, ?)");
    assertFails("54000", () -> insert.setCharacterStream(1, new StringReader("x".repeat(9 << 20))));
    assertFails("22023", () -> insert.setCharacterStream(1, new StringReader("short"), 6));
    assertFails("42804", () -> insert.setObject(1, new Object()));

    insert.setCharacterStream(1, new StringReader("kept, dropped"), 4);
    insert.execute();

    assertThat(query("SELECT v FROM t WHERE k = 1")).containsExactly("kept");
  }

  private ResultSet stored(String type, Object value) throws SQLException {
    statement.execute("CREATE TABLE one (k INT PRIMARY KEY, v " + type + ")");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO one (k, v) VALUES (1, ?)");
    insert.setObject(1, value);
    insert.execute();
    return firstRow("SELECT v FROM one WHERE k = 1");
  }
}

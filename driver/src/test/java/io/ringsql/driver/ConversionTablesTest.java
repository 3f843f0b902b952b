package io.ringsql.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.io.Writer;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** JDBC's tables of what each getter reads, and of what {@code setObject} turns each class into. */
class ConversionTablesTest extends EmbeddedTest {
  private static final Instant MOMENT = Instant.parse("2024-03-10T02:30:00Z");
  private static final String NUMBERS = "TINYINT SMALLINT INTEGER BIGINT REAL DOUBLE DECIMAL";

  @Override
  String url() {
    return super.url() + "?timeZone=UTC";
  }

  @Test
  void everyNumericGetterReadsNumbersBooleansAndText() throws Exception {
    List<String> getters = words("Byte Short Int Long Float Double BigDecimal");
    for (String type : words(NUMBERS + " VARINT BOOLEAN TEXT")) {
      ResultSet row = firstRow("SELECT CAST('1' AS " + type + "), CAST(NULL AS " + type + ")");
      for (String name : getters) {
        Method getter = ResultSet.class.getMethod("get" + name, int.class);
        assertThat(((Number) getter.invoke(row, 1)).doubleValue()).as(name + " " + type).isOne();
        assertThat(row.wasNull()).isFalse();
        assertThat(String.valueOf(getter.invoke(row, 2))).isIn("0", "0.0", "null");
        assertThat(row.wasNull()).isTrue();
      }
      assertThat(row.getBoolean(1)).as(type).isTrue();
      assertThat(row.getObject(1, int.class)).isOne();
      assertThat(row.getObject(1, BigInteger.class)).isOne();
    }
  }

  @Test
  void theGettersOfTimeReadTheirTypesAndText() throws SQLException {
    ResultSet row =
        firstRow(
            "SELECT TIMESTAMPTZ '2024-03-10 02:30:00', '2024-03-10 02:30:00', DATE '2024-03-10',"
                + " '2024-03-10', TIME '02:30:00', '02:30:00', 1");

    for (int column : new int[] {1, 2}) {
      assertThat(row.getTimestamp(column).toInstant()).isEqualTo(MOMENT);
      assertThat(row.getObject(column, Calendar.class).toInstant()).isEqualTo(MOMENT);
      assertThat(row.getObject(column, java.util.Date.class).toInstant()).isEqualTo(MOMENT);
      assertThat(row.getObject(column, OffsetDateTime.class).toInstant()).isEqualTo(MOMENT);
    }
    for (int column : new int[] {1, 2, 3, 4}) {
      assertThat(row.getDate(column).toString()).isEqualTo("2024-03-10");
    }
    for (int column : new int[] {1, 5, 6}) {
      assertThat(row.getTime(column).toString()).isEqualTo("02:30:00");
      assertThat(row.getObject(column, OffsetTime.class)).hasToString("02:30Z");
    }
    assertThat(row.getTimestamp(3).toInstant()).hasToString("2024-03-10T00:00:00Z");
    assertThat(row.getTimestamp(5).toInstant()).hasToString("1970-01-01T02:30:00Z");
    assertFails("22018", () -> row.getTime(3));
    assertFails("22018", () -> row.getDate(7));
    assertFails("22018", () -> row.getLong(1));
  }

  @Test
  void setObjectTurnsEachClassIntoEachTypeThatJdbcAllows() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ?");
    for (Object one :
        List.of("1", true, (byte) 1, (short) 1, 1, 1L, 1f, 1d, BigDecimal.ONE, BigInteger.ONE)) {
      for (String type : words(NUMBERS + " FLOAT NUMERIC BIT BOOLEAN CHAR VARCHAR LONGVARCHAR")) {
        assertThat(sent(select, one, type))
            .as(one.getClass() + " " + type)
            .isIn("1", "1.0", "true");
      }
    }
    for (Object moment :
        List.of(
            MOMENT,
            Timestamp.from(MOMENT),
            java.util.Date.from(MOMENT),
            GregorianCalendar.from(MOMENT.atZone(ZoneOffset.ofHours(-5))),
            LocalDateTime.parse("2024-03-10T02:30"),
            MOMENT.atOffset(ZoneOffset.ofHours(9)))) {
      for (String type : words("TIMESTAMP TIMESTAMP_WITH_TIMEZONE VARCHAR")) {
        assertThat(sent(select, moment, type)).isEqualTo("2024-03-10 02:30:00");
      }
      assertThat(sent(select, moment, "DATE")).isEqualTo("2024-03-10");
      assertThat(sent(select, moment, "TIME")).isEqualTo("02:30:00");
    }
    for (Object day :
        List.of("2024-03-10", Date.valueOf("2024-03-10"), LocalDate.of(2024, 3, 10))) {
      assertThat(sent(select, day, "DATE")).isEqualTo("2024-03-10");
      assertThat(sent(select, day, "VARCHAR")).isEqualTo("2024-03-10");
      assertThat(sent(select, day, "TIMESTAMP")).isEqualTo("2024-03-10 00:00:00");
    }
    for (Object time :
        List.of(
            "02:30:00",
            Time.valueOf("02:30:00"),
            LocalTime.of(2, 30),
            OffsetTime.parse("03:30+01:00"))) {
      assertThat(sent(select, time, "TIME")).isEqualTo("02:30:00");
      assertThat(sent(select, time, "VARCHAR")).isEqualTo("02:30:00");
    }
    assertThat(sent(select, new byte[] {1}, "LONGVARBINARY")).isEqualTo("0x01");
    assertFails("22003", () -> select.setObject(1, 300, Types.TINYINT));
    assertFails("22018", () -> select.setObject(1, UUID.randomUUID(), Types.INTEGER));
    assertFails("22008", () -> select.setObject(1, Date.valueOf("1500-02-29")));
  }

  @Test
  void theLastArgumentOfSetObjectIsAScaleOrALength() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ?, ?, ?");
    select.setObject(1, "1.255", Types.DECIMAL, 2);
    select.setObject(2, new StringReader("abc"), Types.LONGVARCHAR, 2);
    select.setObject(3, new ByteArrayInputStream(new byte[] {1, 2}), Types.LONGVARBINARY, 1);

    assertThat(rows(select.executeQuery())).containsExactly("1.26|ab|0x01");
    assertFails("22023", () -> select.setObject(1, 1, Types.DECIMAL, 500_000_000));
  }

  @Test
  void collectionsGoBothWaysAsJavaArraysAndCollections() throws SQLException {
    UUID id = UUID.fromString("123e4567-e89b-42d3-a456-426614174000");
    statement.execute(
        "CREATE TABLE u (k INT PRIMARY KEY, ids SET<UUID>, grid LIST<FROZEN<LIST<INT>>>,"
            + " times LIST<TIMESTAMP>, sizes MAP<TEXT, SMALLINT>, longs LIST<BIGINT>)");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO u VALUES (1, ?, ?, ?, ?, ?)");
    insert.setObject(1, Set.of(id));
    insert.setObject(2, new int[][] {{1, 2}, {3}});
    insert.setArray(3, connection.createArrayOf("timestamptz", new Object[] {MOMENT}));
    insert.setObject(4, Map.of("a", 1));
    insert.setArray(5, connection.createArrayOf("int8", new Object[] {1, "2"}));
    insert.execute();

    ResultSet row =
        firstRow("SELECT ids, grid, times, sizes, longs, ARRAY[1, NULL] FROM u WHERE k = 1");

    assertThat(row.getArray(1).getArray()).isEqualTo(new UUID[] {id});
    assertThat((Object) row.getObject(1, Set.class)).isEqualTo(Set.of(id));
    assertThat(row.getObject(2, int[][].class)).isDeepEqualTo(new int[][] {{1, 2}, {3}});
    assertThat(((Array[]) row.getArray(2).getArray())[1].getArray()).isEqualTo(new Integer[] {3});
    assertThat(row.getObject(3, Instant[].class)).containsExactly(MOMENT);
    assertThat((Object) row.getObject(3, List.class)).isEqualTo(List.of(Timestamp.from(MOMENT)));
    assertThat(row.getObject(4)).isEqualTo(Map.of("a", 1));
    assertThat(row.getArray(5).getBaseType()).isEqualTo(Types.BIGINT);
    assertThat(row.getObject(5, String[].class)).containsExactly("1", "2");
    assertThat(row.getObject(6, Long[].class)).containsExactly(1L, null);
    assertFails("22018", () -> row.getObject(6, long[].class));
    assertFails("22018", () -> row.getArray(4));
  }

  @Test
  void largeObjectsAreWrittenBoundAndReadBack() throws Exception {
    Blob blob = connection.createBlob();
    blob.setBytes(1, new byte[] {1, 2, 3});
    blob.setBinaryStream(3).write(new byte[] {-1, -2});
    Clob clob = connection.createClob();
    try (Writer writer = clob.setCharacterStream(1)) {
      writer.write("İı ");
      writer.write("and more");
    }
    clob.truncate(6);
    PreparedStatement select = connection.prepareStatement("SELECT ?, ?");
    select.setBlob(1, blob);
    select.setClob(2, clob);
    blob.free();

    ResultSet row = select.executeQuery();

    assertThat(row.next()).isTrue();
    assertThat(row.getBinaryStream(1)).hasBinaryContent(new byte[] {1, 2, -1, -2});
    assertThat(row.getBlob(1).getBytes(3, 10)).containsExactly(-1, -2);
    assertThat(row.getBlob(1).position(new byte[] {-1}, 1)).isEqualTo(3);
    assertThat(row.getNClob(2).getSubString(1, 10)).isEqualTo("İı and");
    assertThat(row.getClob(2).position("and", 5)).isEqualTo(-1);
    assertFails("22023", () -> row.getBlob(1).getBinaryStream(3, 10));
    assertFails("22018", () -> row.getAsciiStream(2));
    assertFails("HY010", blob::length);
  }

  @Test
  void anEmptyLargeObjectReadsAsEmpty() throws SQLException {
    ResultSet row = firstRow("SELECT X'', '', 'plain'");

    assertThat(row.getBlob(1).getBytes(1, 0)).isEmpty();
    assertThat(row.getClob(2).getSubString(1, 0)).isEmpty();
    assertThat(row.getAsciiStream(3)).hasBinaryContent("plain".getBytes(UTF_8));
  }

  private static String sent(PreparedStatement select, Object value, String type)
      throws SQLException {
    select.setObject(1, value, JDBCType.valueOf(type));
    return rows(select.executeQuery()).get(0);
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}

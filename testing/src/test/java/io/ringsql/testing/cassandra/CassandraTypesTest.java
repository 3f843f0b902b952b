package io.ringsql.testing.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.TestCassandra;
import java.sql.Array;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plain driver writes every type in row 0. RingSQL must read it, and write the same bytes. */
@ParameterizedClass
@ValueSource(strings = {"UTC", "America/St_Johns", "Australia/Lord_Howe"})
final class CassandraTypesTest {
  private static final String SAMPLES = "io.ringsql.testing.cassandra.Sample#ALL";

  private static TwoClients clients;
  private static int lastId;

  private final TimeZone originalZone = TimeZone.getDefault();

  @Parameter ZoneId zone;

  @BeforeAll
  static void fill() throws SQLException {
    clients = new TwoClients(TestCassandra.shared(), Sample.USER_TYPES.toArray(String[]::new));
    clients.cql(
        Sample.ALL.stream()
            .map(sample -> sample.column() + " " + sample.type())
            .collect(joining(", ", "CREATE TABLE samples (id int PRIMARY KEY, ", ")")));
    for (Sample sample : Sample.ALL) {
      clients.cql(insert(sample, 0, sample.cql()));
    }
    clients.cql("INSERT INTO samples (id) VALUES (-1)");
  }

  @AfterAll
  static void close() throws SQLException {
    clients.close();
  }

  @BeforeEach
  void enterZone() {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
  }

  @AfterEach
  void leaveZone() {
    TimeZone.setDefault(originalZone);
  }

  @ParameterizedTest
  @FieldSource(SAMPLES)
  void isRead(Sample sample) throws SQLException {
    try (ResultSet row = read(sample)) {
      assertThat(JDBCType.valueOf(row.getMetaData().getColumnType(1))).isEqualTo(sample.jdbcType());
      assertThat(row.getString(1)).isEqualTo(sample.text());
    }
    assertThat(clients.query("SELECT " + sample.column() + " FROM samples WHERE id = -1"))
        .containsExactly("NULL");
  }

  @ParameterizedTest
  @FieldSource(SAMPLES)
  void isWrittenFromALiteral(Sample sample) throws SQLException {
    assertWrites(sample, sample.sql());
  }

  @ParameterizedTest
  @FieldSource(SAMPLES)
  void isWrittenFromItsText(Sample sample) throws SQLException {
    assertWrites(sample, "?", sample.text());
  }

  @ParameterizedTest
  @FieldSource(SAMPLES)
  void isWrittenFromTheObjectThatWasRead(Sample sample) throws SQLException {
    try (ResultSet row = read(sample)) {
      // A java.sql.Time has no room for nanoseconds.
      boolean isTime = sample.jdbcType() == JDBCType.TIME;
      assertWrites(sample, "?", isTime ? row.getObject(1, LocalTime.class) : row.getObject(1));
    }
  }

  @Test
  void aWholeRowIsCopied() throws SQLException {
    String columns = Sample.ALL.stream().map(Sample::column).collect(joining(", "));
    int id = ++lastId;
    clients.update(
        "INSERT INTO samples (id, %s) SELECT %s, %s FROM samples WHERE id = 0"
            .formatted(columns, id, columns));

    Sample.ALL.forEach(sample -> assertStored(sample, id));
  }

  @Test
  void datesAndInstantsAreExact() throws SQLException {
    try (ResultSet row = read(first("timestamp"))) {
      assertThat(row.getTimestamp(1).toInstant()).isEqualTo("2024-03-10T02:30:00.123Z");
      assertThat(row.getObject(1, Instant.class)).isEqualTo("2024-03-10T02:30:00.123Z");
      assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo("2024-03-10T02:30:00.123");
    }
    try (ResultSet row = read(first("date"))) {
      assertThat(row.getDate(1).toLocalDate()).isEqualTo("2024-03-10");
      assertThat(row.getObject(1, LocalDate.class)).isEqualTo("2024-03-10");
    }
  }

  @Test
  void nestedValuesAreArraysMapsAndStructs() throws SQLException {
    try (ResultSet list = read(first("list<int>"));
        ResultSet map = read(first("map<text, int>"));
        ResultSet place = read(first("place"))) {
      assertThat((Object[]) ((Array) list.getObject(1)).getArray()).containsExactly(2, 1, 2);
      assertThat(map.getObject(1)).isEqualTo(Map.of("a", 2, "b", 1));
      assertThat(((Struct) place.getObject(1)).getAttributes()).containsExactly("Oslo", 150);
    }
    assertWrites(first("list<int>"), "?", List.of(2, 1, 2));
  }

  @Test
  void fieldsAreSelectedByName() throws SQLException {
    String query =
        "SELECT s.%s.f2, s.%s.\"Zip Code\", s.%s.site.city FROM samples s WHERE id IN (-1, 0) ORDER BY id"
            .formatted(
                first("tuple<int, text>").column(),
                first("place").column(),
                first("frozen<visit>").column());

    assertThat(clients.query(query)).containsExactly("NULL | NULL | NULL", "a | 150 | Oslo");
  }

  private static void assertWrites(Sample sample, String expression, Object... parameters)
      throws SQLException {
    int id = ++lastId;
    clients.update(insert(sample, id, expression), parameters);
    assertStored(sample, id);
  }

  private static void assertStored(Sample sample, int id) {
    String query = "SELECT " + sample.column() + " FROM samples WHERE id = ?";
    Row expected = clients.cql(query, 0).get(0);
    Row actual = clients.cql(query, id).get(0);
    assertThat(actual.getBytesUnsafe(0))
        .as("%s", sample)
        .isNotNull()
        .isEqualTo(expected.getBytesUnsafe(0));
  }

  private static String insert(Sample sample, int id, String expression) {
    return "INSERT INTO samples (id, %s) VALUES (%s, %s)"
        .formatted(sample.column(), id, expression);
  }

  private static ResultSet read(Sample sample) throws SQLException {
    Statement statement = clients.connection().createStatement();
    statement.closeOnCompletion();
    ResultSet row =
        statement.executeQuery("SELECT " + sample.column() + " FROM samples WHERE id = 0");
    assertThat(row.next()).isTrue();
    return row;
  }

  private static Sample first(String type) {
    return Sample.ALL.stream().filter(it -> it.type().equals(type)).findFirst().orElseThrow();
  }
}

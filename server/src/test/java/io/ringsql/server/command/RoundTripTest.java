package io.ringsql.server.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.type.ScalarType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code export} writes, {@code import} reads back to the same rows. */
class RoundTripTest extends CommandTest {
  private static final int ROWS = 300;
  private static final List<String> HOSTILE =
      List.of(
          "", " ", "\"", "\"\"", ",", ";", "\t", "\n", "\r", "\r\n", "\uFEFF", "'", "''", "=", "+",
          "-", "@", "\\", "#", "\0", "\u00A0", "\u2003", "\u2028", "é", "😀", "NULL", "00501", "-5",
          "sep=;", "a");

  private final Random random = new Random(7);

  private record Column(String name, String type, List<String> samples) {}

  @Test
  void everyTypeComesBack() throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (ScalarType type : ScalarType.values()) {
      columns.add(new Column("a_" + type.cqlName(), type.cqlName(), samples(type)));
    }
    columns.add(new Column("\"=1+1\"", "LIST<TEXT>", List.of("[\"\",\"=a\",\"\\\"\\r\\n,\"]")));
    columns.add(new Column("\"'@a;b\"", "SET<DOUBLE>", List.of("[-1.5,1e300]", "[\"NaN\"]")));
    columns.add(new Column("\"A, b\"", "MAP<TEXT, DATE>", List.of("{\"\":\"0001-01-01\"}")));
    columns.add(new Column("\"A_TEXT\"", "FROZEN<LIST<BLOB>>", List.of("[]", "[\"0x\",\"0xff\"]")));
    columns.add(new Column("\" padded \"", "VECTOR<FLOAT, 2>", List.of("[-0.1,3]")));
    String definitions = columns.stream().map(c -> c.name() + " " + c.type()).collect(joining(","));

    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      List<@Nullable String> row = new ArrayList<>(List.of(String.valueOf(-i)));
      columns.forEach(column -> row.add(random.nextInt(5) == 0 ? null : any(column.samples())));
      rows.add(row);
    }
    assertComesBack("k INT PRIMARY KEY, " + definitions, rows, "all.csv.gz");
  }

  @Test
  void oneColumnOfTextComesBack() throws SQLException {
    assertComesBack(
        "\"\uFEFFk\" TEXT PRIMARY KEY",
        hostileTexts().stream()
            .filter(text -> !text.isEmpty())
            .map(text -> Arrays.<@Nullable String>asList(text))
            .toList(),
        "one.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\\\\nas", "a,\\\\b", "a\\\"b", "a, C:\\new", "\\\\\\\\", "NULL", "null", "\\N"})
  void textThatAnotherToolWouldMeanOtherwiseComesBack(String text) throws SQLException {
    assertComesBack("k INT PRIMARY KEY, v TEXT", List.of(Arrays.asList("1", text)), "few.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"quoted.csv", "quoted.csv.gz"})
  void backslashesComeBackFromARowWhoseFieldsAllNeedQuotes(String name) throws SQLException {
    assertComesBack(
        "é TEXT PRIMARY KEY, v TEXT",
        List.of(Arrays.asList("plain", "x"), Arrays.asList("a,\\\\b", "c,d")),
        name);
    assertThat(folder).isDirectoryNotContaining("glob:**.part");
  }

  @Test
  void oneColumnKeepsNullAndEmptyTextApart() {
    String file = folder.resolve("one.csv").toString();
    sql("csv", "SELECT 1");

    run("export", url(), "SELECT v FROM (VALUES (''), (NULL), ('a')) AS t (v)", file);

    assertThat(folder.resolve("one.csv")).hasContent("v\n\"\"\n\na");
  }

  private void assertComesBack(String definitions, List<List<@Nullable String>> rows, String name)
      throws SQLException {
    String file = folder.resolve(name).toString();
    try (Connection connection = DriverManager.getConnection(url())) {
      sql("csv", "CREATE TABLE a (" + definitions + "); CREATE TABLE b (" + definitions + ")");
      String marks = String.join(",", Collections.nCopies(rows.get(0).size(), "?"));
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO a VALUES (" + marks + ")")) {
        for (List<@Nullable String> row : rows) {
          for (int i = 0; i < row.size(); i++) {
            insert.setString(i + 1, row.get(i));
          }
          insert.addBatch();
        }
        insert.executeBatch();
      }

      Outcome exported = run("export", url(), "SELECT /*+ FULL_SCAN */ * FROM a", file);
      Outcome imported = run("import", url(), "b", file);

      assertThat(exported.status()).as(exported.toString()).isZero();
      assertThat(imported.status()).as(imported.toString()).isZero();
      Map<String, List<@Nullable Object>> before = read(connection, "a");
      Map<String, List<@Nullable Object>> after = read(connection, "b");
      assertThat(before).hasSameSizeAs(rows).hasSameSizeAs(after);
      before.forEach((key, row) -> assertThat(after.get(key)).isEqualTo(row));
    }
  }

  /** Reads objects where they compare well, so that a lossy text form cannot hide its own loss. */
  private static Map<String, List<@Nullable Object>> read(Connection connection, String table)
      throws SQLException {
    Map<String, List<@Nullable Object>> rows = new HashMap<>();
    try (PreparedStatement select =
            connection.prepareStatement("SELECT /*+ FULL_SCAN */ * FROM " + table);
        ResultSet result = select.executeQuery()) {
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
          row.add(result.getObject(i) instanceof Comparable<?> value ? value : null);
        }
        rows.put(result.getString(1), row);
      }
    }
    return rows;
  }

  private List<String> samples(ScalarType type) {
    return switch (type) {
      case TEXT -> hostileTexts();
      case ASCII -> List.of("", " ", "=a", "'-", "\r");
      case TINYINT -> List.of("-128", "127");
      case SMALLINT -> List.of("-32768", "32767");
      case INT -> List.of("-2147483648", "0", "2147483647");
      case BIGINT -> List.of("-9223372036854775808", "9223372036854775807");
      case VARINT -> List.of("-" + "9".repeat(60), "1000");
      case DECIMAL -> List.of("1.234", "-1.500", "0.00", "1e-40", "1e40");
      case FLOAT -> List.of("NaN", "-Infinity", "-0.0", "1.4e-45", "3.4028235e38", "1.1");
      case DOUBLE -> List.of("NaN", "Infinity", "-0.0", "4.9e-324", "1.7976931348623157e308");
      case BOOLEAN -> List.of("true", "false");
      case BLOB -> List.of("0x", "0x00ff", "0x3d31");
      case INET -> List.of("::1", "192.0.2.1", "2001:db8::");
      case DATE ->
          List.of("0001-01-01", "0012-03-04", "1582-10-10", "-0044-03-15", "+100000-01-01");
      case TIME -> List.of("00:00:00", "23:59:59.999999999");
      case TIMESTAMP ->
          List.of(
              "0001-01-01 00:00:00",
              "1969-12-31 23:59:59.999",
              "-0044-03-15 12:00:00",
              "+100000-12-31 23:59:59.999");
      case UUID -> List.of("00000000-0000-0000-0000-000000000000");
      case TIMEUUID -> List.of("50554d6e-29bb-11e5-b345-feff819cdc9f");
    };
  }

  private List<String> hostileTexts() {
    Stream<String> mixed = Stream.generate(() -> any(HOSTILE) + any(HOSTILE) + any(HOSTILE));
    return Stream.concat(HOSTILE.stream(), mixed.limit(ROWS)).distinct().toList();
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

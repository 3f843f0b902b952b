package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataTest extends EmbeddedTest {
  private DatabaseMetaData metadata;

  @BeforeEach
  void createTables() throws SQLException {
    statement.execute(
        "CREATE TABLE a_b (z TEXT, y TIMESTAMP, x UUID, PRIMARY KEY (z, y)) WITH CLUSTERING ORDER BY (y DESC)");
    statement.execute("CREATE TABLE axb (k INT PRIMARY KEY)");
    metadata = connection.getMetaData();
  }

  @ParameterizedTest
  @CsvSource({
    "%, a_b axb t",
    "a_b, a_b axb",
    "a\\_b, a_b",
    "%b, a_b axb",
    "%x%%b, axb",
    "_, t",
    "T, ''",
    "a.b, ''"
  })
  void tablesAreFoundByPattern(String pattern, String found) throws SQLException {
    assertThat(
            String.join(" ", rows(metadata.getTables(null, "pub%", pattern, null), "TABLE_NAME")))
        .isEqualTo(found);
  }

  @Test
  void thereAreSchemasButNoCatalogsOrViews() throws SQLException {
    assertThat(rows(metadata.getSchemas())).containsExactly("public|null");
    assertThat(rows(metadata.getCatalogs())).isEmpty();
    assertThat(rows(metadata.getTables(null, null, null, new String[] {"VIEW"}))).isEmpty();
  }

  @Test
  void columnsShowTheirTypesAndRoles() throws SQLException {
    assertThat(
            rows(
                metadata.getColumns(null, null, "a\\_b", null),
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME",
                "IS_NULLABLE",
                "REMARKS",
                "IS_GENERATEDCOLUMN"))
        .containsExactly(
            "1|z|12|TEXT|NO|partition key 1|NO",
            "2|y|93|TIMESTAMP|NO|clustering column 1, descending|NO",
            "3|x|1111|UUID|YES|null|NO");
  }

  @Test
  void thePrimaryKeyShowsInEveryPlaceThatToolsLook() throws SQLException {
    assertThat(rows(metadata.getPrimaryKeys(null, "public", "a_b"), "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("y|2", "z|1");
    assertThat(
            rows(
                metadata.getIndexInfo(null, "public", "a_b", true, true),
                "COLUMN_NAME",
                "NON_UNIQUE",
                "ASC_OR_DESC",
                "FILTER_CONDITION"))
        .containsExactly("z|false|null|null", "y|false|D|null");
    assertThat(
            rows(
                metadata.getBestRowIdentifier(null, "public", "a_b", 0, false),
                "COLUMN_NAME",
                "PSEUDO_COLUMN"))
        .containsExactly("z|1", "y|1");
  }

  @Test
  void theClosestTypeForACodeComesFirst() throws SQLException {
    assertThat(rows(metadata.getTypeInfo(), "TYPE_NAME", "NUM_PREC_RADIX"))
        .containsSubsequence(
            "DECIMAL|10", "VARINT|10", "TEXT|null", "ASCII|null", "UUID|null", "TIMEUUID|null");
  }

  @Test
  void aPreparedStatementIsDescribedWithoutRunning() throws SQLException {
    PreparedStatement scan =
        connection.prepareStatement("SELECT y AS at_time, 1 + 1 FROM a_b WHERE y = ?");

    ResultSetMetaData columns = scan.getMetaData();
    assertThat(
            List.of(
                columns.getColumnLabel(1),
                columns.getColumnName(1),
                columns.getTableName(1),
                columns.getSchemaName(1)))
        .containsExactly("at_time", "y", "a_b", "public");
    assertThat(columns.getColumnType(1)).isEqualTo(Types.TIMESTAMP);
    assertThat(columns.isReadOnly(2)).isTrue();
    assertThat(scan.getParameterMetaData().getParameterTypeName(1)).isEqualTo("TIMESTAMP");
  }

  @Test
  void everyListedFunctionRuns() throws SQLException {
    String moment = "TIMESTAMP '2024-05-06 07:08:09'";
    Map<String, String> arguments =
        Map.of(
            "MOD",
            "7, 2",
            "POWER",
            "2, 3",
            "ROUND",
            "1.25, 1",
            "CONCAT",
            "'a', 'b'",
            "REPLACE",
            "'a', 'a', 'b'",
            "SUBSTRING",
            "'abc', 2, 1",
            "NOW",
            "",
            "IFNULL",
            "1, 2");
    Map<String, String> lists =
        Map.of(
            metadata.getNumericFunctions(),
            "4",
            metadata.getStringFunctions(),
            "'a'",
            metadata.getTimeDateFunctions(),
            moment,
            metadata.getSystemFunctions(),
            "");

    for (Map.Entry<String, String> list : lists.entrySet()) {
      for (String function : list.getKey().split(",", -1)) {
        String call =
            "{fn " + function + "(" + arguments.getOrDefault(function, list.getValue()) + ")}";
        assertThat(firstRow("SELECT " + call).getObject(1)).as(call).isNotNull();
      }
    }
  }

  @Test
  void theProductIsNamed() throws SQLException {
    assertThat(metadata.getDatabaseProductName()).isEqualTo("RingSQL");
    assertThat(metadata.getDriverVersion())
        .startsWith(
            metadata.getDriverMajorVersion() + "." + metadata.getDriverMinorVersion() + ".");
    assertThat(metadata.getURL()).isEqualTo(url());
  }
}

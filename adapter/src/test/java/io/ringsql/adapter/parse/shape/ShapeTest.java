package io.ringsql.adapter.parse.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.type.Bytes;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT v + 1 FROM t WHERE k = 5 LIMIT 2            => SELECT v + 1 FROM t WHERE k = ? LIMIT ?
          SELECT v FROM t WHERE 'a' < k AND c BETWEEN -1 AND 2 => SELECT v FROM t WHERE ? < k AND c BETWEEN ? AND ?
          SELECT v FROM t WHERE k IN (1, ?, NULL)            => SELECT v FROM t WHERE k IN ("$items"(?))
          SELECT v FROM t WHERE group = 1 AND window = 2     => SELECT v FROM t WHERE group = ? AND window = ?
          SELECT v FROM t WHERE k IN (1, v)                  => SELECT v FROM t WHERE k IN (?, v)
          SELECT v FROM t WHERE (a, b) IN ((1, 'x'))         => SELECT v FROM t WHERE (a, b) IN ((?, ?))
          SELECT v FROM t WHERE d = DATE '2024-01-02'        => SELECT v FROM t WHERE d = ?
          SELECT v FROM t WHERE d < {ts '2024-01-02 00:00:00'} => SELECT v FROM t WHERE d < ?
          SELECT v FROM t WHERE ROUND(v, 2) = v - 1          => SELECT v FROM t WHERE ROUND(v, 2) = v - ?
          SELECT v FROM t WHERE d > d - INTERVAL '1' DAY     => SELECT v FROM t WHERE d > d - INTERVAL '1' DAY
          SELECT v FROM t WHERE CAST(v AS DECIMAL(5, 2)) IS NOT NULL => SELECT v FROM t WHERE CAST(v AS DECIMAL(5, 2)) IS NOT NULL
          SELECT v FROM t WHERE k = 1 GROUP BY 1, 2 ORDER BY 1 => SELECT v FROM t WHERE k = ? GROUP BY 1, 2 ORDER BY 1
          SELECT v FROM t WHERE k IN (SELECT 1, 2) AND c = 3 => SELECT v FROM t WHERE k IN (SELECT 1, 2) AND c = ?
          SELECT "a'?" FROM t WHERE k = E'\\'?'              => SELECT "a'?" FROM t WHERE k = E'\\'?'
          INSERT INTO t (k, v) VALUES (1, 'a'), (2, NULL)    => INSERT INTO t (k, v) VALUES (?, ?), (?, ?)
          INSERT INTO t VALUES (TRUE) USING TTL 5            => INSERT INTO t VALUES (?) USING TTL ?
          UPDATE t SET v = 'a', w = 2 WHERE k = 1            => UPDATE t SET v = ?, w = ? WHERE k = ?
          INSERT INTO t VALUES (0xcafe, $$a$$, {a: [(1, ?)]}, {}) => INSERT INTO t VALUES (?, ?, ?, ?)
          INSERT INTO t JSON '{"k": 1}' USING TTL 5          => INSERT INTO t JSON ? USING TTL ?
          UPDATE t SET m['k'] = -1h, s = s + {'a', now()}    => UPDATE t SET m[?] =  CAST(? AS duration), s = s + {?, now()}
          DELETE FROM t WHERE k = 7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47 => DELETE FROM t WHERE k = ?
          SELECT v FROM t WHERE m CONTAINS KEY 'a' AND key - 1 = 2 => SELECT v FROM t WHERE m CONTAINS KEY ? AND key - ? = ?
          BEGIN BATCH DELETE FROM t IF v = 1; INSERT INTO t VALUES (2) APPLY BATCH => BEGIN BATCH DELETE FROM t IF v = ?; INSERT INTO t VALUES (?) APPLY BATCH
          SELECT * FROM (VALUES (1), (2))                    => SELECT * FROM (VALUES (1), (2))
          CREATE TABLE t (s SET<INT>) WITH comment = 'a'     => CREATE TABLE t (s SET<INT>) WITH comment = 'a'
          """)
  void takesOutOnlyTheLiteralsThatAreValues(String sql, String text) {
    assertThat(Shape.of(sql).text()).isEqualTo(text);
  }

  @Test
  void bindsLiteralsAndParametersInTheirPlaces() {
    Shape shape =
        Shape.of(
            "SELECT ? FROM t WHERE a = 'it''s' AND b IN (1, ?, 2.50) AND c = -2147483648"
                + " AND d = 2147483648 AND e = 1e2 AND f = X'0a' AND g = 9223372036854775808");

    assertThat(shape.bind(List.of("first", 7L)))
        .containsExactly(
            "first",
            "it's",
            List.of(new BigDecimal("1"), new BigDecimal("7"), new BigDecimal("2.50")),
            Integer.MIN_VALUE,
            2147483648L,
            100.0,
            Bytes.copyOf(new byte[] {10}),
            new BigDecimal("9223372036854775808"));
  }

  @Test
  void findsTheHintOnlyInAHintComment() {
    assertThat(Shape.of("SELECT /*+ full_scan */ 1").fullScanHint()).isTrue();
    assertThat(Shape.of("SELECT /* FULL_SCAN */ '/*+ FULL_SCAN */'").fullScanHint()).isFalse();
    assertThat(Shape.of("SELECT 1 -- /*+ FULL_SCAN */").fullScanHint()).isFalse();
  }

  @Test
  void verbatimShapeKeepsLinesAndColumns() {
    assertThat(Shape.verbatim("/* a\nb */ SELECT 1 WHERE 2 = 3;").text())
        .isEqualTo("    \n     SELECT 1 WHERE 2 = 3 ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1; SELECT 2 => Only one statement
          SELECT 'a          => string that starts on line 1 is never closed
          SELECT 1 /* a      => comment that starts on line 1 is never closed
          SELECT $$a         => string that starts on line 1 is never closed
          SELECT $a$x$$      => string that starts on line 1 is never closed
          SELECT 0x1G        => neither a number nor a name
          """)
  void namesWhatCannotBeRead(String sql, String message) {
    assertThatThrownBy(() -> Shape.of(sql)).hasMessageContaining(message);
  }

  @Test
  void splitsAScriptAtSemicolonsOutsideQuotesAndComments() {
    assertThat(ScriptSplitter.split("-- a;\nSELECT ';'\n, \";\";;\n\n/* ; */ SELECT 2 -- last"))
        .containsExactly(
            new ScriptSplitter.Statement("SELECT ';'\n, \";\"", 2),
            new ScriptSplitter.Statement("SELECT 2 -- last", 5));
  }

  @Test
  void keepsABatchAndDollarQuotesWhole() {
    String batch = "BEGIN UNLOGGED BATCH DELETE FROM t; // it's;\n DELETE FROM u; APPLY BATCH";

    assertThat(ScriptSplitter.split(batch + "; SELECT $$';$$; BEGIN; SELECT batch;"))
        .extracting(ScriptSplitter.Statement::sql)
        .containsExactly(batch, "SELECT $$';$$", "BEGIN", "SELECT batch");
  }

  @Test
  void aScriptsStatementKeepsTheHintBeforeIt() {
    assertThat(ScriptSplitter.split("SELECT 1;\n/*+ FULL_SCAN */ SELECT * FROM t"))
        .endsWith(new ScriptSplitter.Statement("/*+ FULL_SCAN */ SELECT * FROM t", 2));
  }
}

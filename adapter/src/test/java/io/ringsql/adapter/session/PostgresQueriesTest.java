package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.google.common.base.Splitter;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.SqlState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The forms of queries that PostgreSQL's clients send. The answers are PostgreSQL 15's. */
class PostgresQueriesTest extends SessionFixture {
  @BeforeEach
  void speakPostgres() {
    session = connectAsPostgres();
    run("SET fullScan = allow");
    run("CREATE TABLE u (k INT PRIMARY KEY, s TEXT, a INT[])");
    run("INSERT INTO u VALUES (1, 'ab', '{1,2,3}'), (2, 'Cd', '{4}'), (3, NULL, NULL)");
  }

  /** Each case is a query, an arrow and its rows, and ends with a semicolon. */
  private void check(String cases) {
    assertAll(
        Splitter.on(";\n")
            .omitEmptyStrings()
            .splitToStream(cases)
            .map(each -> each.split("=>", 2))
            .map(each -> () -> assertThat(rows(each[0])).as(each[0]).isEqualTo(each[1].strip())));
  }

  @Test
  void operators() {
    check(
        """
        SELECT 'ab' OPERATOR(pg_catalog.~) '^a' COLLATE pg_catalog.default AND TRUE,
          'a' OPERATOR(pg_catalog.!~*) 'A', 2 OPERATOR(pg_catalog.*) 3 + 1 => true|false|8;
        SELECT 1 OPERATOR(=) ANY (ARRAY[1]), 1 OPERATOR(pg_catalog.<>) ALL (SELECT 1) => true|false;
        SELECT s FROM u ORDER BY s COLLATE "C" => Cd / ab / NULL;
        SELECT 'ab' ~~ 'a%', 'ab' !~~ 'a%', 'ab' ~~* 'A%', 'ab' !~~* 'A%' => true|false|true|false;
        SELECT 1 + NULL ISNULL, 1 NOTNULL, E'a\\x62' = 'ab' => true|true|true;
        SELECT (2 * 3 ^ 2)::int, (-2 ^ 2)::int, (2 ^ 3 ^ 2)::int, 1 + 2 | 4, 5 # 1 => 18|4|64|7|4;
        """);
    assertFails(SqlState.UNSUPPORTED, "code point", () -> run("SELECT 'a' COLLATE \"en_US\""));
    assertFails(SqlState.NO_SUCH_FUNCTION, "no operator", () -> run("SELECT 1 OPERATOR(<->) 2"));
  }

  @Test
  void namesAndTypes() {
    check(
        """
        SELECT '{1}'::pg_catalog.int2[], CAST('{1}' AS int[]), 'abc'::pg_catalog.varchar(2),
          1::"int8", 'a'::bpchar, 'a'::character varying, pg_catalog.int4 '3' + 1 => [1]|[1]|ab|1|a|a|4;
        SELECT pg_catalog.count(*), pg_catalog.string_agg(s, ',' ORDER BY s) FROM u => 3|Cd,ab;
        SELECT (k * 5)::text AS current_date FROM u WHERE k = 1 => 5;
        SELECT n::text FROM (VALUES (2), (10)) v (n) ORDER BY n => 10 / 2;
        SELECT q.table, q.select FROM (SELECT 1 AS table, 2 AS select, 3 AS from) q => 1|2;
        SELECT ringsql.public.u.s FROM ONLY ringsql.public.u WHERE k = '1' => ab;
        SELECT k || 'x' FROM (SELECT k::text FROM u GROUP BY k HAVING k + 1 = 2) q => 1x;
        SELECT quote_ident('a'), quote_ident('user'), quote_literal('a''b'), quote_nullable(NULL),
          (parse_ident('A."b.C"'))[2] => a|"user"|'a''b'|NULL|b.C;
        SELECT jsonb_exists('{"a": 1}', 'a'), jsonb_exists('["a"]', 'a'), jsonb_exists('1', '1') => true|true|false;
        """);
  }

  @Test
  void stringsWithEscapes() {
    check(
        """
        SELECT E'\\q''\\'', e'\\xC3\\xA9\\101\\U00000041\\\\', E'a\\tb' = 'a' || chr(9) || 'b' => q''|éAA\\|true;
        SELECT k FROM u WHERE s = E'a\\x62' => 1;
        """);
    assertFails(SqlState.INVALID_ENCODING, "no valid text", () -> run("SELECT E'\\xC3'"));
  }

  @Test
  void labels() {
    String sql = "SELECT 1, 1, k, k, a[1], k::text, '1'::text::int, user FROM u";
    assertThat(session.prepare(sql).describe(new Cancellation()).columns())
        .extracting(ResultColumn::label)
        .containsExactly("?column?", "?column?", "k", "k", "a", "k", "int4", "user");
  }

  @Test
  void arrays() {
    check(
        """
        SELECT k = ANY ('{1,3}'), s <> ALL ('{ab}'), k = ANY (a), k < ANY (a), k >= ALL (a) FROM u ORDER BY k
          => true|false|true|true|false / false|true|false|true|false / true|NULL|NULL|NULL|NULL;
        SELECT a[1:2], a[:1], a[2:], a[5:9] FROM u WHERE k = 1 => [1,2]|[1]|[2,3]|[];
        SELECT array_lower(a, 1), array_upper(a, 1), array_upper(a, 2), array_position(a, 2)
          FROM u WHERE k = 1 => 1|3|NULL|2;
        SELECT a || 5, array_prepend(0, a), a || '{6}', array_cat(a, a), array_remove(a, 4)
          FROM u WHERE k = 2 => [4,5]|[0,4]|[4,6]|[4,4]|[];
        SELECT a @> ARRAY[2], a <@ '{4,5}', a && ARRAY[3, 4] FROM u WHERE k = 1 => true|false|true;
        SELECT COALESCE(a, '{}'), CASE WHEN k = 1 THEN a ELSE '{9}' END FROM u WHERE k = 3 => []|[9];
        SELECT ARRAY(SELECT x * 2 FROM pg_catalog.unnest(a) x ORDER BY 1 DESC) FROM u WHERE k = 1 => [6,4,2];
        """);
  }

  @Test
  void functionsThatGiveRows() {
    check(
        """
        SELECT i, a[i] FROM u, generate_subscripts(a, 1) i WHERE k = 2 => 1|4;
        SELECT unnest(a), generate_subscripts(a, 1) FROM u ORDER BY 1 => 1|1 / 2|2 / 3|3 / 4|1;
        SELECT (information_schema._pg_expandarray(a)).* FROM u WHERE k = 2 => 4|1;
        SELECT (q.e).n FROM (SELECT information_schema._pg_expandarray(a) AS e FROM u) q WHERE (e).x = 3 => 3;
        SELECT e.n FROM u, information_schema._pg_expandarray(a) e WHERE x = 2 => 2;
        SELECT s[i] FROM generate_series(1, 2) i, string_to_array('a,b', ',') s ORDER BY 1 => a / b;
        SELECT * FROM unnest(string_to_array('a,b', ',')) WITH ORDINALITY f (x, o) => a|1 / b|2;
        SELECT x, ordinality FROM u, unnest(a) WITH ORDINALITY f (x) WHERE k = 2 => 4|1;
        SELECT l, o FROM u, lower(s) WITH ORDINALITY f (l, o) WHERE k = 2 => cd|1;
        """);
  }

  @Test
  void clauses() {
    check(
        """
        SELECT k FROM u x WHERE EXISTS (SELECT FROM u WHERE k = x.k + 2) => 1;
        SELECT * FROM (SELECT FROM u WHERE k = 1) q, (SELECT 7) z => 7;
        SELECT k FROM u ORDER BY k LIMIT ('1'::int4) OFFSET '1'::int8 => 2;
        SELECT k FROM u ORDER BY k LIMIT CAST('1' AS bigint) OFFSET NULL => 1;
        SELECT x.k, y.k FROM (u x LEFT JOIN u y ON y.k = (SELECT MIN(k) FROM u WHERE k > x.k)) ORDER BY 1 => 1|2 / 2|3 / 3|NULL;
        SELECT SUM((SELECT COUNT(*) FROM u WHERE k < x.k)) FROM u x => 3;
        """);
    assertThat(rows("SELECT k FROM u ORDER BY k LIMIT $1::INTEGER", 1)).isEqualTo("1");
    assertThat(session.prepare("SELECT FROM u").describe(new Cancellation()).columns()).isEmpty();
    assertFails(SqlState.UNSUPPORTED, "a column", () -> run("CREATE TABLE z AS SELECT FROM u"));
    assertThat(rows("EXPLAIN (ANALYZE, COSTS OFF, FORMAT TEXT) TABLE u"))
        .contains("Returned 3 rows");
    assertThat(rows("EXPLAIN (ANALYZE false) TABLE u")).doesNotContain("Returned");
    assertFails(SqlState.UNSUPPORTED, "FORMAT TEXT", () -> run("EXPLAIN (FORMAT JSON) TABLE u"));
  }

  @Test
  void tablesOfPandas() {
    run("CREATE SCHEMA frames");
    run("CREATE TABLE frames.df (index BIGINT, c FLOAT(53), d TIMESTAMP WITHOUT TIME ZONE)");
    run("CREATE INDEX ix_df_index ON frames.df (index)");
    run("INSERT INTO frames.df VALUES (0, 0.1234567891, '2020-01-01T00:00:00'::timestamp)");
    check("SELECT c, d FROM frames.df WHERE index = 0 => 0.1234567891|2020-01-01 00:00:00");
  }

  @Test
  void aViewWithTheseFormsServesJdbcToo() {
    run(
        "CREATE VIEW w AS SELECT (k ^ 2)::pg_catalog.int4 AS table FROM ONLY u WHERE k OPERATOR(=) 3");
    session = connect("");
    assertThat(rows("TABLE w")).isEqualTo("9");
    assertFails(SqlState.UNSUPPORTED, "use POWER", () -> run("SELECT 2 ^ 3"));
  }
}

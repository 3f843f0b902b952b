package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.google.common.base.Splitter;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.SqlState;
import java.util.List;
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
  void aBareCharHasOneCharacter() {
    check(
        "SELECT 'abc'::char, CAST('abc' AS character), 'abc'::bpchar, 'abc'::varchar => a|a|abc|abc");
  }

  @Test
  void twoSlashesAreNoComment() {
    assertFails(SqlState.SYNTAX_ERROR, "no operator //", () -> run("SELECT 4 // 2"));
  }

  @Test
  void ddlSaysThatItHasCommittedWrites() {
    run("BEGIN");
    assertThat(run("CREATE TABLE one (k INT PRIMARY KEY)").warnings()).isEmpty();
    run("INSERT INTO one VALUES (1)");
    assertThat(run("CREATE TABLE two (k INT PRIMARY KEY)").warnings())
        .singleElement()
        .satisfies(warning -> assertThat(warning.message()).contains("committed"));
  }

  @Test
  void bitOperatorsBindAlike() {
    check("SELECT 1 | 2 & 4, 1 + 1 & 2, 1 & 3 * 2, 1 << 1 + 1, 6 & 3 = 2 => 0|2|0|4|true");
  }

  @Test
  void keysOfJsonb() {
    check(
        """
        SELECT j ? 'a', j?'z', j ?| ARRAY['z', 'a'], j ?& '{a,z}', j ?& ARRAY['a', NULL], j -> 'a' ? 'b'
          FROM (SELECT '{"a": {"b": 1}}'::jsonb AS j) q => true|false|true|false|true|true;
        SELECT k FROM u WHERE '["ab"]'::jsonb ? s AND '{"a": 1}' ?| '{a}' AND k > 0 => 1;
        """);
    assertThat(rows("SELECT $1::jsonb ? $2", "[\"a\"]", "a")).isEqualTo("true");
    assertFails(SqlState.SYNTAX_ERROR, "$1, $2", () -> run("SELECT k FROM u WHERE k = ?"));
  }

  @Test
  void likeAny() {
    check(
        """
        SELECT s LIKE ANY (ARRAY['x', 'a%']), s ILIKE ANY ('{c%,NULL}'), s NOT LIKE ALL (ARRAY['x', 'a%']),
          s LIKE ALL ('{a%,%b}'), s NOT ILIKE SOME ('{a%,%B}'), s LIKE ALL ('{}') FROM u ORDER BY k
          => true|NULL|false|true|false|true / false|true|true|false|true|true / NULL|NULL|NULL|NULL|NULL|true;
        SELECT k FROM u WHERE s LIKE ANY (ARRAY['C%', 'x']) AND k > 1 => 2;
        """);
    assertFails(
        SqlState.UNSUPPORTED, "ARRAY(query)", () -> run("SELECT 'a' LIKE ANY (SELECT 'a')"));
  }

  @Test
  void anArraysTextServesForASetInEverySession() {
    run("CREATE TABLE st (k INT PRIMARY KEY, s SET<TEXT>, f FROZEN<SET<INT>>, v VECTOR<FLOAT, 2>)");
    for (Session each : List.of(session, connect("fullScan=allow"))) {
      session = each;
      run("DELETE FROM st WHERE k = 1");
      run("INSERT INTO st VALUES (1, '{z}', '{2,1,2}', '{1,2}')");
      run("UPDATE st SET s = '{c,\"b b\",a}' WHERE k = 1");
      run("UPDATE st SET s -= ('{c}') WHERE k = 1");
      run("UPDATE st SET s += '[\"d\"]' WHERE k = 1");
      check(
          "SELECT s, f, v FROM st WHERE s = '{d,a,b b}' AND f IN ('{2,1}', '{}') => [\"a\",\"b b\",\"d\"]|[1,2]|[1,2]");
      assertFails(
          SqlState.INVALID_CAST, "set<text>", () -> run("UPDATE st SET s = $${'a'}$$ WHERE k = 1"));
    }
  }

  @Test
  void onlyAnExpressionsArrayHoldsNull() {
    check(
        """
        SELECT '{1,NULL}'::int[], 1 = ANY ('{1,NULL}'), 2 = ANY ('{1,NULL}') => [1,null]|true|NULL;
        SELECT k FROM u WHERE k = ANY ('{NULL,3}') => 3;
        SELECT array_to_string('{a,NULL}'::text[], ',', '*'), array_to_string('{a,NULL}'::text[], ',', NULL) => a,*|a;
        """);
    assertFails(
        SqlState.INVALID_DATA, "NULL", () -> run("UPDATE u SET a = '{NULL}'::int[] WHERE k = 1"));
    assertFails(
        SqlState.INVALID_DATA, "NULL", () -> run("UPDATE u SET a = a || '{NULL}' WHERE k = 1"));
  }

  @Test
  void aSliceHasOneDimension() {
    check("SELECT (a[2:3])[1], a[a[1]:a[2]] FROM u WHERE k = 1 => 2|[1,2]");
    for (String slice : List.of("a[1:2][1]", "a[1][1:2]", "a[:1][:1]")) {
      assertFails(SqlState.UNSUPPORTED, "one dimension", () -> run("SELECT " + slice + " FROM u"));
    }
  }

  @Test
  void columnsAsPostgresDefinesThem() {
    run(
        "CREATE TABLE z (k pg_catalog.int4 PRIMARY KEY, by pg_catalog.varchar(3), set INT, update INT, add INT, token INT)");
    run("ALTER TABLE z ADD v pg_catalog.int8");
    run("INSERT INTO z (k, by, set, update, add, token, v) VALUES (1, 'a', 2, 3, 4, 5, 6)");
    run("UPDATE z SET set = 7, update = update + 1 WHERE k = 1");
    check(
        "SELECT by, set, update, add, token, v + 1 FROM z WHERE set = 7 ORDER BY by, 2 => a|7|4|4|5|7");
    assertFails(SqlState.UNSUPPORTED, "DURATION", () -> run("ALTER TABLE z ADD i INTERVAL"));
  }

  @Test
  void adviceReadsTheTextsOfEitherPort() {
    run("CREATE TABLE e (k INT PRIMARY KEY, s TEXT)");
    session = connect("");
    String advice =
        rows(
            "EXPLAIN ADVICE FOR ?, ?, ?, ?",
            "SELECT k + $3, $1::text FROM e WHERE s = $1 GROUP BY k + $3 LIMIT $4::int",
            "SELECT pg_catalog.count(*) FROM e WHERE s = E'a' AND k ^ 2 > 0",
            "SELECT relname FROM pg_class WHERE oid = 'e'::regclass",
            "SELECT k FROM e WHERE s = ?");
    assertThat(advice).startsWith("CREATE INDEX").contains("|1, 2, 4|").doesNotContain(" / ");
    session = connectAsPostgres();
    assertThat(
            rows(
                "EXPLAIN ADVICE FOR $1, $2",
                "SELECT k FROM e WHERE s = ?",
                "SELECT k FROM e WHERE s = $1"))
        .contains("|1, 2|");
    assertThat(rows("EXPLAIN ADVICE SELECT pg_catalog.count(DISTINCT k ^ 2), median(k) FROM e"))
        .startsWith("CREATE MATERIALIZED VIEW");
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
    assertThat(labels("SELECT 1, 1, k, k, a[1], k::text, '1'::text::int, user FROM u"))
        .containsExactly("?column?", "?column?", "k", "k", "a", "k", "int4", "user");
    assertThat(labels("SELECT * FROM unnest(ARRAY[1]) WITH ORDINALITY"))
        .containsExactly("unnest", "ordinality");
    assertThat(
            labels("SELECT * FROM (SELECT * FROM (SELECT 1 AS k) x, (SELECT 2 AS k, 3 AS v1) y) q"))
        .containsExactly("k", "k", "v1");
    assertThat(labels("SELECT * FROM (SELECT max(k), max(s) FROM u) q, (VALUES (1, 2)) v"))
        .containsExactly("max", "max", "column1", "column2");
    assertThat(labels("EXPLAIN TABLE u")).containsExactly("QUERY PLAN");
    session = connect("");
    assertThat(labels("EXPLAIN TABLE u")).containsExactly("plan");
  }

  private List<String> labels(String sql) {
    return session.prepare(sql).describe(new Cancellation()).columns().stream()
        .map(ResultColumn::label)
        .toList();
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
        SELECT unnest, (SELECT k FROM u WHERE k = ordinality) FROM unnest(ARRAY[7]) WITH ORDINALITY => 7|1;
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
        WITH v AS MATERIALIZED (SELECT 2 AS r), w AS NOT MATERIALIZED (SELECT 1 AS n)
          SELECT x.r = y.r, n FROM v x, v y, w => true|1;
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

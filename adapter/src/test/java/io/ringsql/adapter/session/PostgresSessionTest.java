package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Parameters and settings in a session over PostgreSQL's protocol. */
class PostgresSessionTest extends SessionFixture {
  @BeforeEach
  void speakPostgres() {
    session = connectAsPostgres();
  }

  private List<String> parameterTypes(String sql) {
    return session.prepare(sql).describe(new Cancellation()).parameters().stream()
        .map(type -> type.javaClass().getSimpleName())
        .toList();
  }

  @Test
  void parametersAreNumbered() {
    run("CREATE TABLE t (k INT PRIMARY KEY, s TEXT, d DATE)");
    run("INSERT INTO t (s, k) VALUES ($2, $1), ($2, $3)", 1, "ab", 2);
    assertThat(
            rows(
                "SELECT k, $3, '$1' FROM t WHERE k IN ($4, 1, $4) AND s = $3 ORDER BY k",
                0,
                0,
                "ab",
                2))
        .isEqualTo("1|ab|$1 / 2|ab|$1");
    assertThat(
            rows(
                "SELECT LEFT(s, $1), COUNT(*) FROM t WHERE k IN (1, 2) GROUP BY LEFT(s, $1) LIMIT $2",
                1,
                5))
        .isEqualTo("a|2");
    assertThat(parameterTypes("SELECT 1 FROM t WHERE ($3 IS NULL OR d = $3) AND k = $1"))
        .containsExactly("Integer", "Object", "LocalDate");
    assertThat(
            session
                .prepare("SELECT $1")
                .describe(List.of(1L), new Cancellation())
                .columns()
                .get(0)
                .type()
                .javaClass())
        .isEqualTo(Long.class);
    long plans = session.plansMade();
    rows("SELECT s FROM t WHERE k = $1 AND s > 'a'", 1);
    rows("SELECT s FROM t WHERE k = $1 AND s > 'b'", 1);
    assertThat(session.plansMade()).isEqualTo(plans + 1);
    assertFails(SqlState.SYNTAX_ERROR, "as $1", () -> run("SELECT ?"));
    assertFails(SqlState.NO_SUCH_PARAMETER, "$0", () -> run("SELECT $0"));
  }

  @Test
  void valuesCanBeWrittenAsPgJdbcInlinesThem() {
    run("SET writes = upsert");
    run("CREATE TABLE t (k INT, c INT, PRIMARY KEY (k, c))");
    run("INSERT INTO t JSON ('{\"k\": 1, \"c\": 1}')");
    run(
        "INSERT INTO t VALUES (('1'::int4), ('2'::int4)) USING TTL ('900'::int4) AND TIMESTAMP ('7'::int8)");
    String query =
        "SELECT c FROM t WHERE k IN (('1'::int4)) AND c > ('%d'::int4) PER PARTITION LIMIT ('5'::int4) LIMIT ('1'::int8)";
    assertThat(rows(query.formatted(0))).isEqualTo("1");
    long plans = session.plansMade();
    assertThat(rows(query.formatted(1))).isEqualTo("2");
    assertThat(session.plansMade()).isEqualTo(plans);
    assertThat(rows("SELECT c FROM t WHERE k = 1 OFFSET (NULL) FETCH FIRST ('1'::int4) ROWS ONLY"))
        .isEqualTo("1");
  }

  @Test
  void settingsAreShownAsPostgresShowsThem() {
    session.applyStartup(
        Map.of("APPLICATION_NAME", "psql", "TimeZone", "GMT-2", "client_encoding", "utf-8"));
    run("SET application_name TO 'it''s'");
    run("SET SESSION datestyle = iso, dmy");
    run("SET statement_timeout = 60000");
    run("SET TIME ZONE 'Europe/Paris'");
    run("SET my.tenant = 7");
    run("SET fullScan = allow");
    run("SET NAMES 'UTF8'");
    run("SET SESSION AUTHORIZATION DEFAULT");
    assertThat(PostgresSettings.reported(session.settings()))
        .containsEntry("application_name", "it's")
        .containsEntry("DateStyle", "ISO, DMY")
        .containsEntry("TimeZone", "Europe/Paris")
        .containsEntry("session_authorization", "ann");
    assertThat(rows("SHOW statement_timeout")).isEqualTo("1min");
    assertThat(PostgresSettings.statementTimeout(session.settings())).hasMinutes(1);
    assertThat(
            rows(
                "SELECT current_setting('my.tenant'), current_setting('my.other', true), current_setting('fullscan')"))
        .isEqualTo("7|NULL|allow");
    assertThat(rows("SHOW ALL")).contains("server_version_num|150000|", "fullScan|allow|");
    run("RESET ALL");
    assertThat(rows("SHOW application_name")).isEqualTo("psql");
    assertThat(rows("SHOW TIME ZONE")).isEqualTo("<+02>-02");
  }

  @Test
  void valuesThatWouldBeIgnoredAreRefused() {
    for (String setting :
        List.of(
            "client_encoding = LATIN1",
            "DateStyle = German",
            "IntervalStyle = iso_8601",
            "bytea_output = 'escape'",
            "standard_conforming_strings = off",
            "default_transaction_isolation = 'serializable'",
            "ROLE bob")) {
      assertFails(SqlState.UNSUPPORTED, "not supported", () -> run("SET " + setting));
    }
    assertFails(SqlState.FIXED_SETTING, "cannot be changed", () -> run("SET server_version = 9"));
    assertFails(SqlState.INVALID_ARGUMENT, "Bad value", () -> run("SET lock_timeout = 'soon'"));
    assertFails(SqlState.NO_SUCH_OBJECT, "search_path?", () -> run("SHOW search_pat"));
    assertFails(SqlState.NOT_PERMITTED, "user", () -> run("SET SESSION AUTHORIZATION bob"));
    assertFails(
        SqlState.INVALID_PROPERTY,
        "on connecting",
        () -> rows("SELECT set_config('user', 'bob', false)"));
  }

  @Test
  void settingsFollowTheirTransaction() {
    String show = "SELECT current_setting('a.b', true), current_setting('transaction_read_only')";
    run("SET LOCAL a.b = 0");
    assertThat(rows(show)).isEqualTo("NULL|off");
    run("START TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
    run("SET a.b = 1");
    run("SAVEPOINT s");
    run("SET a.b = 2");
    run("ROLLBACK TO s");
    assertThat(rows(show)).isEqualTo("1|on");
    rows("SELECT set_config('a.b', '3', true)");
    assertThat(rows(show)).isEqualTo("3|on");
    run("COMMIT");
    assertThat(rows(show)).isEqualTo("1|off");
    run("BEGIN");
    run("SET a.b = 4");
    run("SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY");
    assertThat(rows("SHOW default_transaction_read_only")).isEqualTo("on");
    run("ROLLBACK");
    assertThat(rows(show)).isEqualTo("1|off");
  }

  @Test
  void searchPathGivesItsFirstKeyspaceThatExists() {
    assertThat(rows("SHOW search_path")).isEqualTo("\"$user\", public");
    run("SET search_path TO pg_catalog, 'Air', public");
    assertThat(rows("SHOW search_path")).isEqualTo("pg_catalog, \"Air\", public");
    assertThat(rows("SELECT current_schema")).isEqualTo("public");
    run(
        "CREATE KEYSPACE \"Air\" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    assertThat(rows("SELECT current_schema")).isEqualTo("Air");
    rows("SELECT pg_catalog.set_config('search_path', '', false)");
    assertThat(session.keyspace()).isNull();
    run("USE \"Air\"");
    assertThat(rows("SHOW search_path")).isEqualTo("\"Air\"");
    run("RESET search_path");
    assertThat(session.keyspace()).isEqualTo("public");
  }
}

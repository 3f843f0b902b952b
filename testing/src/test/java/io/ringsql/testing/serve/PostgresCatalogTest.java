package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Defaults;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.PGResultSetMetaData;

/** Reads {@code pg_catalog} through pgJDBC. The user ann may not learn of what is "secret". */
final class PostgresCatalogTest {
  private static final String SCHEMA =
      """
      CREATE KEYSPACE air;
      CREATE KEYSPACE secret_hr;
      CREATE TABLE t (id INT, at TIMESTAMPTZ, name VARCHAR(20) NOT NULL DEFAULT 'x', n INT CHECK (n > 0), price DECIMAL(10,2), PRIMARY KEY (id, at));
      CREATE INDEX t_n ON t (n);
      COMMENT ON TABLE t IS 'a table';
      COMMENT ON COLUMN t.n IS 'a column';
      INSERT INTO t (id, at) VALUES (1, '2001-01-08'), (1, '2001-01-09'), (2, '2001-01-09');
      CREATE VIEW v AS SELECT id, name FROM t;
      CREATE MATERIALIZED VIEW m AS SELECT /*+ FULL_SCAN */ id, COUNT(*) AS c FROM t GROUP BY id;
      CREATE SEQUENCE s START WITH 5;
      CREATE TYPE address (street TEXT, zip INT);
      CREATE TABLE air."Mixed Case" (id SERIAL PRIMARY KEY, "select" TEXT, a INT[], CONSTRAINT uq UNIQUE (id, "select"));
      CREATE TABLE air.log (k INT, c INT, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
      CREATE TABLE air.secret_pay (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, secret_sum INT);
      CREATE VIEW air.staff AS SELECT id FROM air.secret_pay""";

  @TempDir static Path folder;
  private static TestServer server;
  private static Connection root;
  private static Connection ann;

  @BeforeAll
  static void start() throws IOException, SQLException {
    Path users = folder.resolve("users");
    UserFile.put(users, "root", "pw");
    UserFile.put(users, "ann", "pw");
    UserFile.grant(users, "ann", Rights.of(List.of("public.t,air.staff"), List.of("air.log")));
    server =
        new TestServer(
            folder, "", false, new Protection(null, new Users(users), false), ServerLimits.DEFAULT);
    root = connect("root");
    ann = connect("ann");
    run(SCHEMA);
  }

  @AfterAll
  static void stop() throws SQLException {
    ann.close();
    root.close();
    server.close();
  }

  private static Connection connect(String user) throws SQLException {
    return DriverManager.getConnection(server.postgresUrl() + "&password=pw&user=" + user);
  }

  private static void run(String script) throws SQLException {
    try (Statement statement = root.createStatement()) {
      for (String sql : script.split(";", -1)) {
        statement.execute(sql);
      }
    }
  }

  /** Returns some columns as the driver's text, or all if none is named. */
  private static List<String> shown(ResultSet rows, String... columns) throws SQLException {
    List<String> all = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        StringJoiner row = new StringJoiner("|");
        for (String column : columns) {
          row.add(rows.getString(column));
        }
        for (int i = 1; columns.length == 0 && i <= rows.getMetaData().getColumnCount(); i++) {
          row.add(rows.getString(i));
        }
        all.add(row.toString());
      }
    }
    return all;
  }

  private static String answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return String.join(" / ", shown(statement.executeQuery(sql)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT substr(version(), 1, 14), version() LIKE '%RingSQL%', current_database(), current_catalog => PostgreSQL 15.|t|ringsql|ringsql
          SELECT current_schemas(true), current_schemas(false), pg_is_in_recovery(), pg_my_temp_schema() => {pg_catalog,public}|{public}|f|0
          SELECT datname, pg_encoding_to_char(encoding), pg_get_userbyid(datdba) FROM pg_database => ringsql|UTF8|root
          SELECT relname, relkind, relnatts, relhasindex FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind <> 'S' ORDER BY 1 => address|c|2|f / m|m|2|f / t|r|5|t / t_n|i|1|f / t_pkey|i|2|f / v|v|2|f
          SELECT attnum, format_type(atttypid, atttypmod), attnotnull FROM pg_attribute WHERE attrelid = 't'::regclass ORDER BY 1 => 1|integer|t / 2|timestamp with time zone|t / 3|character varying(20)|t / 4|integer|f / 5|numeric(10,2)|f
          SELECT adnum, pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = 't'::regclass => 3|'x'::character varying
          SELECT column_default FROM information_schema.columns WHERE table_name = 'Mixed Case' AND column_name = 'id' => nextval('air."Mixed Case_id_seq"'::regclass)
          SELECT indkey, indkey[0], indkey[2], indkey::text, 2 = ANY (indkey) FROM pg_index WHERE indexrelid = 't_pkey'::regclass => 1 2|1|null|1 2|t
          SELECT array_lower(indkey, 1), array_upper(indkey, 1), ARRAY(SELECT generate_subscripts(indkey, 1)) FROM pg_index WHERE indexrelid = 't_pkey'::regclass => 0|1|{0,1}
          SELECT pg_get_indexdef('t_n'::regclass), pg_get_indexdef('t_pkey'::regclass, 2, true) => CREATE INDEX t_n ON public.t USING btree (n)|at
          SELECT pg_get_indexdef(indexrelid), indoption FROM pg_index WHERE indrelid = 'air.log'::regclass => CREATE UNIQUE INDEX log_pkey ON air.log USING btree (k, c DESC)|0 3
          SELECT conname, contype, conkey, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY 1 => t_n_check|c|{4}|CHECK ((n > 0)) / t_pkey|p|{1,2}|PRIMARY KEY (id, at)
          SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = 'uq' => UNIQUE (id, "select")
          SELECT trim(pg_get_viewdef('v')), pg_get_viewdef('t') => SELECT id, name FROM public.t;|null
          SELECT obj_description('t'::regclass, 'pg_class'), col_description('t'::regclass, 4), col_description('t'::regclass, 1) => a table|a column|null
          SELECT objsubid, description FROM pg_description WHERE objoid = 't'::regclass AND classoid = 'pg_class'::regclass ORDER BY 1 => 0|a table / 4|a column
          SELECT seqtypid::regtype, seqstart FROM pg_sequence WHERE seqrelid = 's'::regclass => bigint|5
          SELECT pg_get_serial_sequence('air."Mixed Case"', 'id'), pg_get_serial_sequence('m', 'id') => air."Mixed Case_id_seq"|null
          SELECT refobjid::regclass, refobjsubid, deptype FROM pg_depend WHERE objid = 'air.secret_pay_id_seq'::regclass => air.secret_pay|1|i
          SELECT 'public.t'::regclass, 'AIR."Mixed Case"'::regclass, 1259::regclass, 'pg_type'::regclass::oid, 0::regclass, 77::regclass => t|air."Mixed Case"|pg_class|1247|-|77
          SELECT 'int'::regtype::oid, 'varchar(3)[]'::regtype, 1184::regtype, 'address'::regtype, '"char"'::regtype => 23|character varying[]|timestamp with time zone|address|"char"
          SELECT 'pg_catalog'::regnamespace::oid, 10::regrole, 'pg_catalog.array_in'::regproc, 'abc'::"char", '12'::oid, (-1)::oid => 11|root|array_in|a|12|4294967295
          SELECT '{pg_class,pg_type}'::regclass[]::oid[], ARRAY[1259, 1247]::regclass[], 'of ' || 'v'::regclass => {1259,1247}|{pg_class,pg_type}|of v
          SELECT relname FROM pg_class WHERE oid IN (SELECT 't'::regclass) OR oid = ANY (ARRAY['v'::regclass]) OR oid = '1259' ORDER BY 1 => pg_class / t / v
          SELECT relname FROM pg_class WHERE oid::regclass = '1259' OR oid::regclass IN ('public.t', 'ringsql.public.v') ORDER BY 1 => pg_class / t / v
          SELECT oid::regclass = ANY (ARRAY['public.t']), oid::regclass::text = 'public.t', pg_typeof(relpages) = 'int4' FROM pg_class WHERE relname = 't' => t|f|t
          SELECT to_regclass('nothing'), to_regclass('air.log'), to_regtype('nothing'), to_regtype('int8') => null|air.log|null|bigint
          SELECT pg_typeof(id), pg_typeof(at), pg_typeof('t'::regclass), pg_typeof(NULL) FROM t WHERE id = 2 => integer|timestamp with time zone|regclass|unknown
          SELECT format_type(1042, NULL), format_type(1042, -1), format_type(1015, 7), format_type(1, 1) => character|bpchar|character varying(3)[]|???
          SELECT p.proname, t.typelem FROM pg_type t JOIN pg_proc p ON p.oid = t.typreceive WHERE t.typname = '_int4' => array_recv|23
          SELECT pg_table_is_visible('t'::regclass), pg_table_is_visible('air.log'::regclass), pg_table_is_visible(1) => t|f|null
          SELECT pg_size_pretty(10239::bigint), pg_size_pretty(10240::bigint), pg_size_pretty(123456789::bigint), pg_relation_size('t') > 0, pg_relation_size('v') => 10239 bytes|10 kB|118 MB|t|0
          SELECT reltuples FROM pg_class WHERE relname = 't' => 3
          SELECT min(reltuples), max(reltuples) FROM pg_class => -1|2
          SELECT setting FROM pg_settings WHERE name = 'server_encoding' => UTF8
          SELECT utc_offset, is_dst FROM pg_timezone_names WHERE name = 'Asia/Kolkata' => 05:30:00|f
          SELECT catcode FROM pg_get_keywords() WHERE word = 'select' => R
          SELECT count(*) FROM pg_partition_ancestors('t') => 0
          SELECT table_catalog, table_name, table_type FROM information_schema.tables WHERE table_schema = 'public' ORDER BY 2 => ringsql|t|BASE TABLE / ringsql|v|VIEW
          SELECT data_type, udt_schema, udt_name FROM information_schema.columns WHERE table_name = 'Mixed Case' ORDER BY ordinal_position => integer|pg_catalog|int4 / text|pg_catalog|text / ARRAY|pg_catalog|_int4
          SELECT identity_generation, identity_start FROM information_schema.columns WHERE table_name = 'secret_pay' AND is_identity = 'YES' => ALWAYS|1
          SELECT column_name, ordinal_position FROM information_schema.key_column_usage WHERE table_name = 't' ORDER BY 2 => id|1 / at|2
          """)
  void answers(String sql, String rows) throws SQLException {
    assertThat(answer(root, sql)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 'nothing'::regclass => 42P01
          SELECT 'nothing'::regtype => 42704
          SELECT 5000000000::oid => 22003
          SELECT has_table_privilege('t', 'fly') => 22023
          SELECT has_table_privilege('nobody', 't', 'select') => 42704
          DELETE FROM pg_catalog.pg_class WHERE oid = 1 => 42000
          DROP TABLE pg_catalog.pg_class => 42000
          CREATE TABLE pg_catalog.mine (k INT PRIMARY KEY) => 42000
          """)
  void refuses(String sql, String state) {
    assertFails(state, () -> run(sql));
  }

  @Test
  void describesATableToTheDriver() throws SQLException {
    DatabaseMetaData metadata = root.getMetaData();
    assertThat(
            shown(
                metadata.getTables(null, "public", "_", null),
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .containsExactly(
            "m|MATERIALIZED VIEW|null", "s|SEQUENCE|null", "t|TABLE|a table", "v|VIEW|null");
    assertThat(
            shown(
                metadata.getColumns(null, "public", "t", null),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "IS_NULLABLE",
                "COLUMN_DEF",
                "REMARKS"))
        .containsExactly(
            "id|int4|10|NO|null|null",
            "at|timestamptz|35|NO|null|null",
            "name|varchar|20|NO|'x'::character varying|null",
            "n|int4|10|YES|null|a column",
            "price|numeric|10|YES|null|null");
    assertThat(
            shown(
                metadata.getColumns(null, "air", "Mixed Case", "id"),
                "TYPE_NAME",
                "IS_AUTOINCREMENT"))
        .containsExactly("serial|YES");
    assertThat(
            shown(
                metadata.getPrimaryKeys(null, "public", "t"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"))
        .containsExactly("id|1|t_pkey", "at|2|t_pkey");
    assertThat(
            shown(
                metadata.getIndexInfo(null, "air", "log", false, true),
                "INDEX_NAME",
                "COLUMN_NAME",
                "ASC_OR_DESC"))
        .containsExactly("log_pkey|k|A", "log_pkey|c|D");
    assertThat(shown(metadata.getUDTs(null, "public", "address", null), "TYPE_NAME"))
        .containsExactly("address");
  }

  @Test
  void everyListingOfTheDriverRuns() throws ReflectiveOperationException, SQLException {
    List<String> withRows = new ArrayList<>();
    List<String> notInTheDriver =
        List.of("getAttributes", "getPseudoColumns", "getSuperTables", "getSuperTypes");
    for (Method method : DatabaseMetaData.class.getMethods()) {
      if (method.getReturnType() == ResultSet.class && !notInTheDriver.contains(method.getName())) {
        Object[] arguments = new Object[method.getParameterCount()];
        for (int i = 0; i < arguments.length; i++) {
          Class<?> type = method.getParameterTypes()[i];
          arguments[i] = type == String.class && i == 2 ? "t" : Defaults.defaultValue(type);
        }
        if (!shown((ResultSet) method.invoke(root.getMetaData(), arguments)).isEmpty()) {
          withRows.add(method.getName());
        }
      }
    }
    assertThat(withRows)
        .contains(
            "getBestRowIdentifier",
            "getCatalogs",
            "getColumnPrivileges",
            "getSchemas",
            "getTablePrivileges",
            "getTypeInfo")
        .doesNotContain("getExportedKeys", "getImportedKeys");
  }

  @Test
  void aResultNamesItsTableAndColumn() throws SQLException {
    try (PreparedStatement select =
        root.prepareStatement("SELECT name AS x, n, 1 FROM t WHERE id = 1")) {
      PGResultSetMetaData columns = select.getMetaData().unwrap(PGResultSetMetaData.class);
      assertThat(columns.getBaseTableName(1)).isEqualTo("t");
      assertThat(columns.getBaseColumnName(1)).isEqualTo("name");
      assertThat(columns.getBaseColumnName(2)).isEqualTo("n");
      assertThat(columns.getBaseTableName(3)).isEmpty();
    }
  }

  @Test
  void parametersAreLookedUp() throws SQLException {
    try (PreparedStatement select =
        root.prepareStatement(
            "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND atttypid = ?")) {
      select.setString(1, "public.v");
      select.setInt(2, 1043);
      assertThat(shown(select.executeQuery())).containsExactly("name");
    }
    assertThat(answer(root, "SELECT pg_backend_pid()"))
        .isEqualTo("" + root.unwrap(PGConnection.class).getBackendPID());
  }

  @Test
  void anOidOutlastsTruncateAndRefresh() throws SQLException {
    String oids =
        "SELECT 'air.log'::regclass::oid, 'air.log_pkey'::regclass::oid, 't'::regclass::oid";
    String before = answer(root, oids + ", 'm'::regclass::oid");
    run("TRUNCATE air.log; REFRESH MATERIALIZED VIEW m");
    assertThat(answer(root, oids + ", 'm'::regclass::oid"))
        .isEqualTo(before)
        .startsWith(answer(ann, oids));
  }

  @Test
  void theCatalogComesBeforeTheKeyspaceInUse() throws SQLException {
    run("CREATE TABLE air.pg_am (k INT PRIMARY KEY)");
    try (Connection other = connect("root")) {
      other.setSchema("air");
      assertThat(answer(other, "SELECT amname FROM pg_am WHERE oid = 403")).isEqualTo("btree");
      assertThat(
              answer(
                  other, "SELECT 'air.pg_am'::regclass, 'air.log'::regclass, 'public.t'::regclass"))
          .isEqualTo("air.pg_am|log|public.t");
    }
  }

  @Test
  void noTableOfTheCatalogShowsWhatTheUserMayNotRead() throws SQLException {
    String builtIn =
        "SELECT oid::regclass FROM pg_class WHERE relnamespace::regnamespace::text IN ('pg_catalog', 'information_schema')";
    List<String> tables = query(ann, builtIn);
    assertThat(tables).hasSizeGreaterThan(90);
    String hidden = answer(root, "SELECT 'air.secret_pay'::regclass::oid");
    for (String table : tables) {
      assertThat(answer(ann, "SELECT * FROM " + table))
          .as(table)
          .doesNotContain("secret", hidden)
          .doesNotContainPattern("\\broot\\b");
    }
    assertThat(
            answer(
                ann,
                "SELECT %1$s::regclass, pg_relation_size(%1$s), to_regclass('air.secret_pay')"
                    .formatted(hidden)))
        .isEqualTo(hidden + "|null|null");
    assertFails("42P01", () -> answer(ann, "SELECT 'air.secret_pay'::regclass"));
  }

  @Test
  void privilegesAreTheUsersRights() throws SQLException {
    String privileges =
        """
        SELECT has_table_privilege('t', 'select'), has_table_privilege(current_user, 't', 'insert'),
          has_table_privilege('air.log', 'update, delete'), has_column_privilege('t', 'n', 'update'),
          has_table_privilege('air.staff', 'insert'), has_schema_privilege('air', 'usage'),
          has_schema_privilege('air', 'create'), pg_has_role(10, 'usage'),
          (SELECT rolsuper FROM pg_roles WHERE rolname = current_user)""";
    assertThat(answer(ann, privileges)).isEqualTo("t|f|t|f|f|t|f|f|f");
    assertThat(answer(root, privileges)).isEqualTo("t|t|t|t|f|t|t|t|t");
    assertThat(answer(ann, "SHOW is_superuser")).isEqualTo("off");
    assertThat(answer(root, "SHOW is_superuser")).isEqualTo("on");
  }

  @Test
  void aTableMadeFromTheCatalogHasPlainTypes() throws SQLException {
    run(
        "CREATE TABLE air.copied AS SELECT indrelid, indrelid::regclass AS name, indkey FROM pg_index");
    assertThat(
            answer(
                root,
                "SELECT udt_name FROM information_schema.columns WHERE table_name = 'copied' ORDER BY ordinal_position"))
        .isEqualTo("int8 / text / _int2");
  }

  @Test
  void aServerWithoutUsersHasOneRole() throws SQLException {
    try (TestServer open = new TestServer("jdbc:ringsql:memory:catalog");
        Connection anyone = DriverManager.getConnection(open.postgresUrl())) {
      assertThat(
              answer(
                  anyone,
                  "SELECT rolname = user, has_schema_privilege(current_user, 'public', 'create') FROM pg_roles"))
          .isEqualTo("t|t");
    }
  }

  @Test
  void aSessionOverJdbcHasNoneOfIt() throws SQLException {
    try (Connection plain = server.connect("?user=root&password=pw")) {
      assertThat(query(plain, "SHOW KEYSPACES")).doesNotContain("pg_catalog");
      assertThat(query(plain, "SELECT version()")).singleElement().asString().startsWith("RingSQL");
      assertFails("42P01", () -> query(plain, "SELECT * FROM pg_class"));
      assertFails("42883", () -> query(plain, "SELECT format_type(23, -1)"));
      assertFails("42000", () -> query(plain, "SELECT 't'::regclass"));
    }
  }
}

package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import io.ringsql.testing.script.TextRows;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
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
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** Every name and value that ann must not learn of has "secret" in it. */
final class RightsTest {
  private static final String READ =
      "air.ports,air.staff,air.teams,air.payroll,air.by_city,air.tickets";
  private static final String WRITE = "air.notes,air.totals,lab.*";

  @TempDir static Path folder;
  private static Path users;
  private static TestServer server;
  private static Connection root;
  private Connection ann;

  @BeforeAll
  static void start() throws IOException, SQLException {
    users = folder.resolve("users");
    UserFile.put(users, "root", "pw");
    UserFile.put(users, "ann", "pw");
    Protection protection = new Protection(null, new Users(users), false);
    server =
        new TestServer(
            folder,
            "?scanTables=air.ports,air.secret_small",
            false,
            protection,
            ServerLimits.DEFAULT);
    root = server.connect("?user=root&password=pw");
    String script =
        """
        CREATE KEYSPACE air; CREATE KEYSPACE lab; CREATE KEYSPACE secret_hr; USE air;
        CREATE TYPE secret_type (a INT);
        CREATE SEQUENCE secret_numbers; CREATE SEQUENCE tickets;
        CREATE TABLE ports (code TEXT PRIMARY KEY, id INT);
        CREATE TABLE notes (id SERIAL PRIMARY KEY, body TEXT);
        CREATE TABLE secret_small (id INT PRIMARY KEY, secret_on BOOLEAN, t FROZEN<secret_type>);
        CREATE TABLE secret_pay (id INT, c INT, name TEXT, city TEXT, secret_flag TEXT, PRIMARY KEY (id, c));
        CREATE INDEX secret_index ON secret_pay (secret_flag);
        CREATE TABLE secret_hr.secret_people (id INT PRIMARY KEY);
        INSERT INTO ports VALUES ('SFO', 1), ('ORD', 2);
        INSERT INTO secret_small (id, secret_on) VALUES (1, true), (2, false);
        INSERT INTO secret_pay VALUES (1, 1, '11', 'Rome', 'no'), (1, 2, 'secret name', NULL, 'yes'), (2, 1, 'secret too', NULL, 'yes');
        CREATE VIEW staff AS SELECT id, c, name FROM secret_pay WHERE UPPER(secret_flag) = 'NO';
        CREATE VIEW teams AS SELECT p.id, p.c, p.name FROM secret_pay p JOIN secret_small s ON s.id = p.c WHERE s.secret_on AND p.id = s.id;
        CREATE MATERIALIZED VIEW by_city AS SELECT id, c, city FROM secret_pay WHERE city IS NOT NULL AND id IS NOT NULL AND c IS NOT NULL PRIMARY KEY (city, id, c);
        CREATE MATERIALIZED VIEW payroll AS SELECT /*+ FULL_SCAN */ COUNT(*) AS n FROM secret_pay;
        CREATE MATERIALIZED VIEW totals AS SELECT COUNT(*) AS n FROM ports;
        CREATE MATERIALIZED VIEW secret_sum GRACE PERIOD INTERVAL '1' HOUR AS SELECT /*+ FULL_SCAN */ COUNT(*) AS secret_n FROM notes""";
    run(root, script);
  }

  @AfterAll
  static void stop() throws SQLException {
    root.close();
    server.close();
  }

  @BeforeEach
  void connect() throws IOException, SQLException {
    grant(READ, WRITE);
    ann = server.connect("/air?user=ann&password=pw");
  }

  @AfterEach
  void disconnect() throws SQLException {
    ann.close();
  }

  @Test
  void aTableThatMayNotBeReadFailsAsOneThatDoesNotExist() throws SQLException {
    assertThat(query(root, "SELECT name FROM secret_pay WHERE id = 2")).hasSize(1);
    for (String sql :
        List.of(
            "SELECT name FROM secret_pay WHERE id = 2",
            "SELECT * FROM secret_hr.secret_people",
            "SELECT * FROM ports WHERE id IN (SELECT id FROM secret_small)",
            "SELECT * FROM \" with hidden columns\".air.secret_small",
            "INSERT INTO notes (body) SELECT name FROM secret_pay WHERE id = 2",
            "INSERT INTO notes (body) VALUES ('') RETURNING (SELECT MAX(id) FROM secret_small)",
            "UPDATE notes SET body = name FROM secret_pay p WHERE p.id = notes.id",
            "DELETE FROM secret_pay WHERE id = 2",
            "CREATE TABLE lab.t AS SELECT * FROM secret_small",
            "CREATE VIEW lab.v AS SELECT * FROM secret_small",
            "CREATE MATERIALIZED VIEW lab.v AS SELECT * FROM secret_small",
            "CREATE TABLE lab.t (k BIGINT PRIMARY KEY DEFAULT NEXTVAL('air.secret_numbers'))",
            "CREATE TABLE IF NOT EXISTS secret_pay (k INT PRIMARY KEY)",
            "DROP TABLE IF EXISTS secret_pay",
            "DROP INDEX secret_index",
            "DROP KEYSPACE secret_hr",
            "TRUNCATE secret_pay",
            "REFRESH MATERIALIZED VIEW secret_sum",
            "SELECT NEXTVAL('secret_numbers')",
            "SELECT pg_get_serial_sequence('secret_pay', 'id')",
            "EXPLAIN SELECT * FROM secret_pay",
            "EXPLAIN ADVICE SELECT * FROM secret_pay",
            "DESCRIBE secret_pay",
            "DESCRIBE TYPE secret_type",
            "SHOW CREATE TABLE secret_pay",
            "SHOW TABLES IN secret_hr",
            "USE secret_hr")) {
      String absent = failure(sql.replace("secret", "absent"));
      assertThat(failure(sql)).as(sql).isEqualTo(absent.replace("absent", "secret"));
    }
    assertThat(failure("SELECT * FROM secret_pa")).doesNotContain("secret_pay");
    assertThat(failure("USE secret_h")).doesNotContain("secret_hr");
    assertFails("42P01", () -> ann.prepareStatement("SELECT * FROM secret_pay").getMetaData());
  }

  @Test
  void writingNeedsItsRight() throws SQLException {
    for (String sql :
        List.of(
            "INSERT INTO ports VALUES ('LAX', 3)",
            "INSERT INTO ports JSON '{\"code\": \"LAX\"}'",
            "UPDATE ports SET id = 3 WHERE code = 'SFO' IF EXISTS",
            "DELETE FROM ports WHERE code = 'SFO'",
            "BEGIN BATCH DELETE FROM notes WHERE id = 1; DELETE FROM ports WHERE code = 'SFO'; APPLY BATCH",
            "TRUNCATE notes, ports",
            "SELECT NEXTVAL('tickets')",
            "SELECT SETVAL('tickets', 5)",
            "ALTER SEQUENCE tickets RESTART",
            "REFRESH MATERIALIZED VIEW payroll",
            "ALTER TABLE notes ADD x INT",
            "CREATE INDEX ON notes (body)",
            "COMMENT ON TABLE notes IS 'x'",
            "DROP TABLE notes",
            "CREATE OR REPLACE VIEW staff AS SELECT 1 AS id",
            "CREATE KEYSPACE other")) {
      assertThat(failure(sql)).as(sql).startsWith("42501");
    }
    run(ann, "TRUNCATE notes RESTART IDENTITY");
    assertThat(query(ann, "INSERT INTO notes (body) VALUES ('a') RETURNING id"))
        .containsExactly("1");
    run(ann, "TRUNCATE notes; REFRESH MATERIALIZED VIEW totals");
    run(ann, "CREATE TABLE lab.copy AS SELECT * FROM ports; CREATE INDEX ON lab.copy (id)");
    assertThat(query(ann, "SELECT code FROM lab.copy WHERE id = 2")).containsExactly("ORD");
    run(ann, "DROP TABLE lab.copy");
  }

  @Test
  void noCatalogShowsMore() throws SQLException {
    List<String> seen = new ArrayList<>();
    for (String table : query(ann, "SHOW TABLES IN information_schema")) {
      seen.addAll(query(ann, "SELECT * FROM information_schema." + table));
    }
    for (String sql :
        List.of(
            "SHOW KEYSPACES",
            "SHOW TABLES",
            "DESCRIBE SCHEMA",
            "DESCRIBE TYPES",
            "SHOW ALL",
            "SHOW CREATE TABLE staff",
            "SHOW CREATE TABLE payroll",
            "SHOW CREATE TABLE by_city",
            "SELECT * FROM system.tables")) {
      seen.addAll(query(ann, sql));
    }
    assertThat(seen)
        .anyMatch(row -> row.contains("staff"))
        .noneMatch(row -> row.contains("secret"));
    try (Connection stock = stock()) {
      for (Connection each : List.of(ann, stock)) {
        assertThat(metadata(each)).contains("notes", "staff", "by_city").doesNotContain("secret");
      }
    }
    assertThat(metadata(root)).contains("secret_pay", "secret_hr");
  }

  @Test
  void aViewShowsItsRowsAndNothingElse() throws SQLException {
    for (String view : List.of("staff", "teams")) {
      String names = "SELECT name FROM " + view + " WHERE id IN (1, 2)";
      assertThat(query(ann, names)).containsExactly("11");
      assertThat(query(ann, names + " AND CAST(name AS INT) > 0")).containsExactly("11");
      assertThat(query(ann, names + " AND CASE WHEN c = 2 THEN 1 / (c - 2) ELSE 1 END = 1"))
          .containsExactly("11");
      assertThat(
              query(
                  ann,
                  names
                      + " AND c = 2 AND id = (SELECT 1 / (id - 1) FROM ports WHERE code = 'SFO')"))
          .isEmpty();
      // Whether this fails must not depend on the rows that the view hides.
      assertThat(
              failure(
                  names
                      + " AND c = 2 AND LENGTH(name) >= 0 AND (name = 'x' OR name = CAST(1 / 0 AS TEXT))"))
          .isEqualTo(
              failure(
                  names
                      + " AND c = 9 AND LENGTH(name) >= 0 AND (name = 'x' OR name = CAST(1 / 0 AS TEXT))"));
      assertThat(query(ann, "SELECT SUM(CAST(name AS INT)) FROM " + view + " WHERE id = 1"))
          .containsExactly("11");
      assertThat(query(ann, "SELECT COUNT(*) FROM " + view + " WHERE id = 1")).containsExactly("1");
      String joined =
          "SELECT p.code FROM ports p JOIN " + view + " v ON v.id = p.id WHERE p.code = 'SFO'";
      assertThat(
              query(ann, joined + " AND CAST(v.name AS INT) > p.id AND CAST(v.name AS INT) < 99"))
          .containsExactly("SFO");
      assertThat(
              query(
                  ann,
                  "SELECT code FROM ports p WHERE code = 'SFO' AND EXISTS (SELECT 1 FROM "
                      + view
                      + " v WHERE v.id = p.id AND CAST(name AS INT) = 11)"))
          .containsExactly("SFO");
      assertThat(String.join("", query(ann, "EXPLAIN ANALYZE " + names)))
          .contains("not shown")
          .doesNotContain("secret");
      assertThat(failure("EXPLAIN ADVICE SELECT * FROM " + view)).startsWith("42501");
    }
    for (String view : List.of("staff", "by_city")) {
      assertThat(failure("SELECT * FROM " + view))
          .contains("rejected")
          .doesNotContain("secret", "about");
    }
    try (Statement statement = ann.createStatement()) {
      statement.execute("SELECT /*+ FULL_SCAN */ * FROM staff");
      assertThat(statement.getWarnings().getMessage())
          .contains("Full scan")
          .doesNotContain("secret");
    }
    assertThat(query(ann, "SELECT id FROM by_city WHERE city = 'Rome'")).containsExactly("1");
    assertThat(query(ann, "SELECT n FROM payroll")).containsExactly("3");
    run(ann, "SET maxReadRows = 1");
    assertThat(failure("SELECT * FROM staff WHERE id = 1"))
        .contains("maxReadRows")
        .doesNotContain("secret");
    assertThat(query(ann, "SELECT tables FROM system.queries"))
        .noneMatch(row -> row.contains("secret"));
  }

  @Test
  void aViewGivesItsReaderTheAnswersThatItGivesItsMaker() throws SQLException, IOException {
    run(
        root,
        """
        CREATE VIEW both_halves AS SELECT id, c FROM secret_pay WHERE c = 1 UNION ALL SELECT id, c FROM secret_pay WHERE c > 1;
        CREATE VIEW counts AS SELECT id, COUNT(*) AS c FROM secret_pay GROUP BY id;
        CREATE VIEW ranks AS SELECT id, RANK() OVER (PARTITION BY id ORDER BY c DESC) AS c FROM secret_pay WHERE id IN (SELECT id FROM secret_small)""");
    grant(READ + ",air.both_halves,air.counts,air.ranks", WRITE);
    for (String view : List.of("both_halves", "counts", "ranks")) {
      for (String form :
          List.of(
              "SELECT * FROM % WHERE id = 1 AND c + 1 > 1 ORDER BY c DESC LIMIT 1",
              "SELECT COUNT(*) FROM % WHERE id BETWEEN 1 AND 2",
              "SELECT p.code, v.c FROM ports p LEFT JOIN % v ON v.id = p.id AND v.c * 2 > 2 WHERE code IN ('SFO', 'ORD') ORDER BY 1, 2",
              "SELECT c FROM % WHERE id IN (SELECT id FROM ports WHERE code = 'SFO') ORDER BY c",
              "SELECT (SELECT SUM(c) FROM % v WHERE v.id = p.id) FROM ports p WHERE code = 'SFO'")) {
        String sql = form.replace("%", view);
        assertThat(query(ann, sql)).as(sql).isNotEmpty().isEqualTo(query(root, sql));
      }
    }
    run(ann, "SET pushdown = false; SET fullScan = 'allow'");
    assertThat(query(ann, "SELECT id FROM teams WHERE CAST(name AS INT) > 0")).containsExactly("1");
    run(root, "DROP VIEW both_halves, counts, ranks");
  }

  @Test
  void aUsersOwnViewOrSummaryGetsNoFurther() throws SQLException {
    String query = " AS SELECT name FROM staff WHERE id = 1 AND CAST(name AS INT) > 0";
    run(ann, "CREATE VIEW lab.v" + query + "; CREATE MATERIALIZED VIEW lab.s" + query);
    assertThat(query(ann, "SELECT * FROM lab.v UNION ALL SELECT * FROM lab.s"))
        .containsExactly("11", "11");
    assertThat(failure("CREATE MATERIALIZED VIEW lab.r REFRESH EVERY INTERVAL '1' HOUR" + query))
        .startsWith("42501");
    run(ann, "DROP VIEW lab.v; DROP MATERIALIZED VIEW lab.s");
  }

  @Test
  void noErrorNamesWhatIsBehindAView() throws SQLException {
    run(
        root,
        """
        CREATE MATERIALIZED VIEW secret_empty AS SELECT COUNT(*) AS n FROM ports WITH NO DATA;
        CREATE VIEW lab.unfilled AS SELECT n FROM secret_empty;
        CREATE TABLE secret_many (k INT, c INT, PRIMARY KEY (k, c));
        INSERT INTO secret_many SELECT 1, n FROM GENERATE_SERIES(1, 300) AS g(n);
        CREATE VIEW lab.many AS SELECT k, c FROM secret_many""");
    assertThat(failure("SELECT * FROM lab.unfilled"))
        .isEqualTo("55000 A summary behind a view has not been filled");
    for (String view : List.of("lab.unfilled", "staff")) {
      assertThat(failure("SELECT * FROM " + view + " FOR UPDATE"))
          .startsWith("42501")
          .doesNotContain("secret");
    }
    assertThat(
            query(
                ann,
                "SELECT name FROM ports JOIN staff USING (id) WHERE code = 'SFO' FOR UPDATE OF ports"))
        .containsExactly("11");
    try (Statement statement = ann.createStatement()) {
      statement.setFetchSize(1);
      ResultSet open = statement.executeQuery("SELECT c FROM lab.many WHERE k = 1");
      run(root, "DROP TABLE secret_many CASCADE; DROP MATERIALIZED VIEW secret_empty CASCADE");
      assertThatThrownBy(() -> TextRows.of(open))
          .hasMessage("A read behind a view or a summary failed: schema changed");
    }
  }

  @Test
  void noPlanShowsAHiddenViewOverAReadableTable() throws SQLException {
    run(
        root,
        """
        CREATE VIEW secret_ports AS SELECT * FROM ports WHERE UPPER(code) <> 'secret code';
        CREATE VIEW lab.open_ports AS SELECT * FROM secret_ports""");
    String sql = "SELECT id FROM lab.open_ports";
    assertThat(query(ann, sql)).containsExactlyInAnyOrder("1", "2");
    assertThat(query(root, "EXPLAIN " + sql)).anyMatch(row -> row.contains("secret code"));
    assertThat(query(ann, "EXPLAIN " + sql)).singleElement().asString().contains("not shown");
    assertThat(failure("EXPLAIN ADVICE " + sql)).startsWith("42501");
    run(root, "DROP VIEW secret_ports CASCADE");
  }

  @Test
  void aGuessAtANameIsNotConfirmed() throws SQLException {
    assertThat(failure("SET scanTables = 'air.secret_pay'"))
        .startsWith("42501")
        .isEqualTo(failure("SET scanTables = 'air.absent'"));
    assertFails("42501", () -> server.connect("?user=ann&password=pw&scanTables=air.secret_pay"));
    run(ann, "SET scanTables = 'air.*'");
    assertThat(query(ann, "SELECT name FROM staff")).containsExactly("11");

    run(ann, "RESET scanTables");
    String advise = "EXPLAIN ADVICE SELECT body, COUNT(*) FROM notes GROUP BY body";
    List<String> advice = query(ann, advise);
    String proposed = advice.get(0).split("\\s", -1)[3];
    run(root, "CREATE TABLE " + proposed + " (k INT PRIMARY KEY)");
    assertThat(query(ann, advise)).isEqualTo(advice);
    assertThat(query(root, advise).get(0)).contains(proposed + "_2");
    run(root, "DROP TABLE " + proposed);
  }

  @Test
  void aDefaultDoesNotNameAHiddenSequence() throws SQLException, IOException {
    run(
        root,
        "CREATE TABLE lab.d (k BIGINT PRIMARY KEY DEFAULT NEXTVAL('air.secret_numbers'), v INT)");
    assertThat(query(ann, "SHOW CREATE TABLE lab.d").get(0))
        .contains("Not shown")
        .doesNotContain("secret");
    assertThat(metadata(ann)).doesNotContain("secret");
    for (String rest : List.of("(v) VALUES (1)", "VALUES (DEFAULT, 1)")) {
      assertThat(failure("INSERT INTO lab.d " + rest)).startsWith("42501").doesNotContain("secret");
    }
    run(ann, "INSERT INTO lab.d VALUES (7, 1)");
    try (Connection postgres = DriverManager.getConnection(server.postgresUrl() + "&password=pw")) {
      assertThat(query(postgres, "SELECT * FROM pg_attrdef"))
          .anyMatch(row -> row.contains("Not shown"))
          .noneMatch(row -> row.contains("secret"));
      CopyManager copy = postgres.unwrap(PGConnection.class).getCopyAPI();
      assertFails("42501", () -> copy.copyIn("COPY lab.d (v) FROM STDIN", new StringReader("1\n")));
      assertThat(copy.copyIn("COPY lab.d FROM STDIN", new StringReader("8\t1\n"))).isEqualTo(1);
    }
    grant(READ, WRITE + ",air.secret_numbers");
    assertThat(query(ann, "INSERT INTO lab.d (v) VALUES (1) RETURNING k")).containsExactly("1");
    run(root, "DROP TABLE lab.d");
  }

  @Test
  void aReaderCannotGiveOthersOldAnswers() throws SQLException {
    String create =
        "CREATE MATERIALIZED VIEW lab.s GRACE PERIOD INTERVAL '1' HOUR AS SELECT COUNT(*) AS n FROM ";
    assertThat(failure(create + "ports")).startsWith("42501");
    run(ann, "CREATE VIEW lab.v AS SELECT id FROM notes WHERE id = 1;" + create + "lab.v");
    assertThat(failure("CREATE OR REPLACE VIEW lab.v AS SELECT id FROM ports")).startsWith("42501");
    run(ann, "DROP VIEW lab.v CASCADE");
  }

  @Test
  void aSummaryAnswersWhoeverMayReadItsTable() throws SQLException {
    run(root, "REFRESH MATERIALIZED VIEW secret_sum");
    try (Statement statement = ann.createStatement()) {
      statement.execute("SELECT COUNT(*) FROM notes");
      assertThat(statement.getWarnings().getMessage()).contains("Answered from a summary");
    }
    assertThat(query(ann, "EXPLAIN SELECT COUNT(*) FROM notes"))
        .noneMatch(row -> row.contains("secret"));
  }

  @Test
  void whatDependsOnATableIsNeitherNamedNorDropped() throws SQLException {
    run(
        ann,
        "CREATE TABLE lab.t (k INT PRIMARY KEY); CREATE VIEW lab.w AS SELECT k FROM lab.t; CREATE SEQUENCE lab.n");
    run(
        root,
        "CREATE VIEW secret_view AS SELECT k FROM lab.t; CREATE TABLE secret_t (k BIGINT PRIMARY KEY DEFAULT NEXTVAL('lab.n'))");
    assertThat(failure("DROP TABLE lab.t")).contains("lab.w");
    for (String sql :
        List.of(
            "DROP TABLE lab.t CASCADE",
            "DROP KEYSPACE lab CASCADE",
            "DROP SEQUENCE lab.n",
            "DROP SEQUENCE lab.n CASCADE")) {
      assertThat(failure(sql)).as(sql).doesNotContain("secret");
    }
    run(ann, "DROP VIEW lab.w");
    assertThat(failure("DROP TABLE lab.t")).startsWith("2BP01").doesNotContain("secret");
    run(root, "DROP TABLE lab.t CASCADE; DROP TABLE secret_t; DROP SEQUENCE lab.n");
  }

  @Test
  void openStatementsFollowTheFile() throws SQLException, IOException {
    try (Connection stock = stock()) {
      for (Connection each : List.of(ann, stock)) {
        grant("", "air.ports");
        PreparedStatement read =
            each.prepareStatement("SELECT id FROM air.ports WHERE code = 'SFO'");
        PreparedStatement write = each.prepareStatement("INSERT INTO air.ports VALUES ('SFO', ?)");
        write.setInt(1, 1);
        assertThat(write.executeUpdate()).isEqualTo(1);
        assertThat(metadata(each)).contains("ports");
        grant("air.ports", "");
        assertFails("42501", write::executeUpdate);
        assertThat(read.executeQuery().next()).isTrue();
        grant("air.notes", "");
        assertFails("42P01", read::executeQuery);
        assertThat(metadata(each)).doesNotContain("ports");
        UserFile.grant(users, "ann", Rights.ALL);
        assertThat(read.executeQuery().next()).isTrue();
        assertThat(metadata(each)).contains("secret_pay");
      }
    }
  }

  @Test
  void thePostgresPortHasTheSameRights() throws SQLException, IOException {
    try (Connection postgres =
        DriverManager.getConnection(server.postgresUrl() + "&password=pw&prepareThreshold=1")) {
      PreparedStatement read = postgres.prepareStatement("SELECT name FROM air.staff WHERE id = ?");
      read.setInt(1, 1);
      assertThat(TextRows.of(read.executeQuery())).containsExactly("11");
      assertFails("42P01", () -> query(postgres, "SELECT * FROM air.secret_small"));
      assertFails("42501", () -> run(postgres, "DELETE FROM air.ports WHERE code = 'SFO'"));
      CopyManager copy = postgres.unwrap(PGConnection.class).getCopyAPI();
      assertFails(
          "42501", () -> copy.copyIn("COPY air.ports FROM STDIN", new StringReader("LAX\t3\n")));
      assertFails(
          "42P01", () -> copy.copyIn("COPY air.secret_small FROM STDIN", new StringReader("")));
      assertFails(
          "42P01", () -> copy.copyOut("COPY air.secret_small TO STDOUT", new StringWriter()));
      assertThat(copy.copyOut("COPY air.ports TO STDOUT", new StringWriter())).isEqualTo(2);
      run(postgres, "SET search_path = secret_hr, air");
      assertThat(query(postgres, "SELECT CURRENT_SCHEMA")).containsExactly("air");

      grant("air.ports", "");
      assertFails("42P01", read::executeQuery);
      UserFile.put(users, "ann", "pw");
      assertFails("28000", () -> query(postgres, "SELECT 1"));
    }
  }

  @Test
  void pgCatalogShowsNoMore() throws SQLException {
    try (Connection postgres = DriverManager.getConnection(server.postgresUrl() + "&password=pw");
        Connection all =
            DriverManager.getConnection(
                server.postgresUrl().replace("ann", "root") + "&password=pw")) {
      List<String> seen = new ArrayList<>();
      for (String table :
          List.of(
              "pg_namespace",
              "pg_class",
              "pg_attribute",
              "pg_type",
              "pg_views",
              "pg_matviews",
              "pg_indexes",
              "pg_sequences",
              "pg_settings")) {
        seen.addAll(query(postgres, "SELECT * FROM " + table));
      }
      assertThat(seen)
          .anyMatch(row -> row.contains("staff"))
          .noneMatch(row -> row.contains("secret"));
      String oid = query(all, "SELECT 'air.secret_pay'::regclass::oid").get(0);
      assertThat(query(postgres, "SELECT " + oid + "::regclass::text")).containsExactly(oid);
      assertFails("42P01", () -> query(postgres, "SELECT 'air.secret_pay'::regclass"));
    }
  }

  private static Connection stock() throws SQLException {
    return server.stock(
        "protobuf", ";authentication=BASIC;avatica_user=ann;avatica_password=pw", Map.of());
  }

  private static String metadata(Connection connection) throws SQLException {
    DatabaseMetaData data = connection.getMetaData();
    return List.of(
            TextRows.of(data.getSchemas()),
            TextRows.of(data.getTables(null, null, null, null)),
            TextRows.of(data.getColumns(null, null, null, null)))
        .toString();
  }

  private static void grant(String read, String write) throws IOException {
    UserFile.grant(users, "ann", Rights.of(List.of(read), List.of(write)));
  }

  private String failure(String sql) {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> {
              try (Statement statement = ann.createStatement()) {
                if (statement.execute(sql)) {
                  TextRows.of(statement.getResultSet());
                }
              }
            });
    assertThat((Object) failure).as(sql).isNotNull();
    return failure.getSQLState() + " " + failure.getMessage();
  }

  private static void run(Connection connection, String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : script.split(";", -1)) {
        statement.execute(sql);
      }
    }
  }
}

package io.ringsql.testing.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import io.ringsql.testing.serve.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyProtocolTest {
  /** More than are written as one commit. */
  private static final int MANY = 10_500;

  private static final String ALL = "COPY (SELECT * FROM t WHERE k = 1) TO STDOUT";

  private static TestServer server;
  private CopyClient client;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    server = new TestServer(folder);
    try (Connection connection = DriverManager.getConnection(server.postgresUrl())) {
      new CopyClient(connection)
          .run(
              "CREATE TABLE t (k INT, c INT, v VARCHAR(20), n INT DEFAULT 7 CHECK (n > 0), PRIMARY KEY (k, c))");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    client = new CopyClient(DriverManager.getConnection(server.postgresUrl()));
    client.run("TRUNCATE t");
  }

  @AfterEach
  void disconnect() throws SQLException {
    client.connection().close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "CSV HEADER",
        "BINARY",
        "(FORMAT csv, DELIMITER '|', NULL 'x', QUOTE '''', ESCAPE E'\\\\')",
        "WITH DELIMITER AS ',' NULL AS 'nil'"
      })
  void whatIsCopiedOutLoadsAgainHoweverItIsCut(String options) throws Exception {
    String rows =
        "1\t1\t\\N\t1\n1\t2\t\t\\N\n1\t3\ta\\tb\\r\\n\\\\.\t3\n1\t4\t\"é',|\\\\\t4\n1\t5\tx\t5\n";
    assertThat(client.load("COPY t FROM STDIN", rows)).isEqualTo(5);
    byte[] copied = client.bytes(ALL + " " + options);
    for (int step : new int[] {1, 3, 1000}) {
      client.run("TRUNCATE t");
      assertThat(client.load("COPY t FROM STDIN " + options, copied, step)).isEqualTo(5);
      assertThat(client.text(ALL)).isEqualTo(rows);
    }
  }

  @Test
  void csvHasItsNullsQuotesAndLineEnds() throws Exception {
    String input = "c,v,k\r\n1,\"a\r\n\"\"b\"\"\",1\r\n2,,1\r\n3,\"\",1\r\n\\.\r\nnot read";
    client.load("COPY t (c, v, k) FROM STDIN (FORMAT csv, HEADER match)", input.getBytes(UTF_8), 1);
    client.load("COPY t (k, c, v) FROM STDIN CSV FORCE NULL v", "1,4,\"\"");
    client.load(
        "COPY t (k, c, v) FROM STDIN (FORMAT csv, FORCE_NOT_NULL (v), ENCODING 'UTF8')", "1,5,");
    assertThat(client.text(ALL + " CSV HEADER FORCE QUOTE n"))
        .isEqualTo(
            "k,c,v,n\n1,1,\"a\r\n\"\"b\"\"\",\"7\"\n1,2,,\"7\"\n1,3,\"\",\"7\"\n1,4,,\"7\"\n1,5,\"\",\"7\"\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,x,a,1                       | 22018 | line 3, column c
          1,2,a                         | 22P04 | line 3
          1,2,a,1,1                     | 22P04 | line 3
          1,2,"a,1                      | 22P04 | line 3
          1,,a,1                        | 23502 | line 3
          1,2,a,0                       | 23514 | line 3
          1,2,123456789012345678901,1   | 22001 | line 3
          1,1,again,1                   | 23505 | line 3
          1,0,stored,1                  | 23505 | line 3
          """)
  void aBadLineIsNamedAndNothingIsLoaded(String line, String state, String place) throws Exception {
    client.run("INSERT INTO t VALUES (1, 0, 'old', 1)");
    assertFails(
            state,
            () -> client.load("COPY t FROM STDIN CSV", "1,1,\"two\nlines\",1\n" + line + "\n"))
        .hasMessageContaining("(COPY t, " + place + ")");
    assertThat(client.text(ALL)).isEqualTo("1\t0\told\t1\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          COPY t TO 'rows.csv'                                          | 42501
          COPY t FROM PROGRAM 'true'                                    | 42501
          COPY missing FROM STDIN                                       | 42P01
          COPY t (k, c, other) FROM STDIN                               | 42703
          COPY t (k, c, c) FROM STDIN                                   | 42701
          COPY t (k, v) FROM STDIN                                      | 23502
          COPY t FROM STDIN (QUOTE '"')                                 | 0A001
          COPY t FROM STDIN (ENCODING 'LATIN1')                         | 0A001
          COPY t FROM STDIN WHERE k = 1                                 | 0A001
          COPY t FROM STDIN (DELIMITER 'ab')                            | 22023
          COPY t FROM STDIN (FORMAT csv, FORMAT text)                   | 42601
          COPY (DELETE FROM t WHERE k = 1) TO STDOUT                    | 0A001
          COPY (DELETE FROM t WHERE k = 1 RETURNING c) TO STDOUT (no 1) | 42601
          """)
  void aBadStatementDoesNothing(String sql, String state) throws Exception {
    client.run("INSERT INTO t VALUES (1, 0, 'old', 1)");
    assertFails(state, () -> client.run(sql));
    assertThat(client.text(ALL)).isEqualTo("1\t0\told\t1\n");
  }

  @Test
  void aLargeLoadIsCheckedWholeBeforeItsFirstWrite() throws Exception {
    String rows = IntStream.range(0, MANY).mapToObj(c -> "1\t" + c + "\n").collect(joining());
    String copy = "COPY t (k, c) FROM STDIN";
    assertFails("23505", () -> client.load(copy, rows + "1\t5\n"))
        .hasMessageContaining("line " + (MANY + 1));
    client.run("INSERT INTO t VALUES (1, " + (MANY - 1) + ", 'old', 1)");
    assertFails("23505", () -> client.load(copy, rows)).hasMessageContaining("line " + MANY);
    assertThat(client.text(ALL)).hasLineCount(1);
    client.run("TRUNCATE t");
    assertThat(client.load(copy, rows)).isEqualTo(MANY);
    assertThat(client.text("COPY (SELECT k, c FROM t WHERE k = 1) TO STDOUT")).isEqualTo(rows);
  }

  @Test
  void withUpsertsTheLaterRowWins() throws Exception {
    client.run("SET writes = upsert");
    client.load("COPY t FROM STDIN CSV", "1,1,a,1\n1,1,,2\n");
    assertThat(client.text(ALL)).isEqualTo("1\t1\t\\N\t2\n");
  }

  @Test
  void aTransactionHoldsTheRows() throws Exception {
    client.run("BEGIN");
    client.load("COPY t (k, c) FROM STDIN", "1\t1\n");
    assertThat(client.text(ALL)).hasLineCount(1);
    assertFails("23505", () -> client.load("COPY t (k, c) FROM STDIN", "1\t1\n"));
    assertFails("25P02", () -> client.text(ALL));
    client.run("ROLLBACK");
    assertThat(client.text(ALL)).isEmpty();
    client.run("BEGIN READ ONLY");
    assertFails("25006", () -> client.load("COPY t FROM STDIN", ""));
  }

  @Test
  void aUserNeedsTheRights(@TempDir Path folder) throws Exception {
    Path users = folder.resolve("users");
    UserFile.put(users, "ann", "secret");
    Protection protection = new Protection(null, new Users(users), false);
    try (TestServer guarded =
            new TestServer(
                "jdbc:ringsql:memory:copy-rights?fullScan=allow",
                false,
                protection,
                ServerLimits.DEFAULT);
        Connection connection =
            DriverManager.getConnection(guarded.postgresUrl() + "&password=secret")) {
      CopyClient ann = new CopyClient(connection);
      ann.run("CREATE TABLE shown (k INT PRIMARY KEY); CREATE TABLE hidden (k INT PRIMARY KEY)");
      var load = ann.copies().copyIn("COPY shown FROM STDIN");
      load.writeToCopy("1\n".getBytes(UTF_8), 0, 2);
      UserFile.grant(users, "ann", Rights.of(List.of("public.shown"), List.of()));

      assertFails("42501", load::endCopy);
      assertFails("42501", () -> ann.load("COPY shown FROM STDIN", "1\n"));
      assertFails("42P01", () -> ann.load("COPY hidden FROM STDIN", "1\n"));
      assertFails("42P01", () -> ann.text("COPY hidden TO STDOUT"));
      assertThat(ann.text("COPY shown TO STDOUT")).isEmpty();
    }
  }

  @Test
  void aClientCanGiveUp() throws Exception {
    var load = client.copies().copyIn("COPY t (k, c) FROM STDIN");
    load.writeToCopy("1\t1\n".getBytes(UTF_8), 0, 4);
    load.flushCopy();
    load.cancelCopy();
    assertThat(client.text(ALL)).isEmpty();
  }

  @Test
  void malformedInputIsRefused() throws Exception {
    String copy = "COPY t (k, c, v) FROM STDIN";
    assertFails("22021", () -> client.load(copy, "1\t1\t\\xff\n"));
    assertFails("22021", () -> client.load(copy, "1\t1\t\\000\n"));
    assertFails("22P04", () -> client.load(copy, "1\t1\ta\n1\t2\tb\r\n"));
    assertFails("54000", () -> client.load(copy, "x".repeat(21 << 20)));
    String header = "5047434f50590aff0d0a00" + "0".repeat(16);
    for (String rest : List.of("0002", "0003fffffffe", "000300000004", "ffff00")) {
      assertFails(
          "22P04",
          () -> client.load(copy + " BINARY", HexFormat.of().parseHex(header + rest), 100));
    }
    assertFails(
        "54000",
        () -> client.load(copy + " BINARY", HexFormat.of().parseHex(header + "00037fffffff"), 100));
    assertThat(client.text(ALL)).isEmpty();
  }

  @Test
  void theGuardJudgesAWholeTable() throws Exception {
    client.load("COPY t (k, c) FROM STDIN", "1\t2\n");
    client.run("SET fullScan = reject");
    String allowed = "COPY (SELECT /*+ FULL_SCAN */ * FROM t) TO STDOUT";
    assertFails("54R01", () -> client.text("COPY t TO STDOUT")).hasMessageContaining(allowed);
    assertThat(client.text(allowed)).isEqualTo("1\t2\t\\N\t7\n");
    assertThat(client.text("COPY /*+ FULL_SCAN */ t (c, k) TO STDOUT")).isEqualTo("2\t1\n");
  }

  private static AbstractThrowableAssert<?, ?> assertFails(
      String state, ThrowableAssert.ThrowingCallable work) {
    return assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo(state));
  }
}

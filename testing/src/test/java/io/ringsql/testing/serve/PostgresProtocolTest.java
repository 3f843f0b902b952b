package io.ringsql.testing.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The flow of messages. Unless a test says otherwise, PostgreSQL 15 gives the same answers. */
final class PostgresProtocolTest {
  private static final int INT4 = 23;
  private static final int INT8 = 20;
  private static final int NUMERIC = 1700;
  private static final String THREE = "SELECT n FROM generate_series(1, 3) AS s(n)";

  private static TestServer server;
  private static int port;
  private RawPostgresClient client;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer("jdbc:ringsql:memory:postgres-protocol?fullScan=allow");
    port = server.postgresPort();
    try (RawPostgresClient owner = RawPostgresClient.signedIn(port)) {
      assertThat(owner.query("CREATE TABLE t (k INT PRIMARY KEY, v TEXT)"))
          .isEqualTo("C(CREATE TABLE) Z(I)");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void connect() throws IOException {
    client = RawPostgresClient.signedIn(port);
    assertAnswer("TRUNCATE t", "C(TRUNCATE TABLE) Z(I)");
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  private void assertAnswer(String sql, String answers) throws IOException {
    assertThat(client.query(sql)).as("%s: %s", sql, client.error).isEqualTo(answers);
  }

  private void assertSynced(RawPostgresClient sent, String answers) throws IOException {
    assertThat(sent.sync()).as("%s", client.error).isEqualTo(answers);
  }

  private void assertKeys(String keys) throws IOException {
    try (RawPostgresClient other = RawPostgresClient.signedIn(port)) {
      assertThat(other.query("SELECT k FROM t ORDER BY k"))
          .matches("T\\S+ \\Q" + keys + "\\E ?C.*");
    }
  }

  /** PostgreSQL may be built to accept GSSAPI. */
  @Test
  void startupDeclinesWhatItLacksAndAppliesOptions() throws IOException {
    try (RawPostgresClient newer = new RawPostgresClient(port)) {
      assertThat(newer.packet(RawPostgresClient.GSS_REQUEST).readByte()).isEqualTo('N');
      assertThat(newer.packet(RawPostgresClient.TLS_REQUEST).readByte()).isEqualTo('N');
      String options = "-c application_name=a\\ b --statement-timeout=90s -cTimeZone=Asia/Tokyo";
      newer.startup(
          RawPostgresClient.VERSION + 2,
          "_pq_.x",
          "1",
          "options",
          options,
          "TimeZone",
          "Europe/Paris");
      assertThat(newer.answers())
          .startsWith("v(30000,_pq_.x) R(0) S(")
          .contains(
              "S(application_name=a b)", "S(TimeZone=Europe/Paris)", "S(client_encoding=UTF8)")
          .endsWith("K Z(I)");
      assertThat(newer.query("SHOW statement_timeout")).contains("D(90s) C(SHOW)");
    }
    try (RawPostgresClient lost = new RawPostgresClient(port)) {
      assertThat(lost.startup(RawPostgresClient.VERSION, "database", "air").answers())
          .isEqualTo("R(0) E(FATAL 3D000) closed");
    }
  }

  @Test
  void changedSettingsAreReported() throws IOException {
    assertAnswer("SET application_name = 'x'", "C(SET) S(application_name=x) Z(I)");
    assertAnswer("BEGIN; SET application_name = 'y'", "C(BEGIN) C(SET) S(application_name=y) Z(T)");
    assertAnswer("ROLLBACK", "C(ROLLBACK) S(application_name=x) Z(I)");
    assertAnswer("SET application_name = 'z'; SELECT nope", "C(SET) E(42703) Z(I)");
    assertAnswer("DISCARD ALL", "C(DISCARD ALL) S(application_name=) Z(I)");
  }

  @Test
  void discardForgetsTheNumbersOfSequences() throws IOException {
    client.query("CREATE SEQUENCE counted");
    for (String discard : List.of("DISCARD ALL", "DISCARD SEQUENCES")) {
      assertThat(client.query("SELECT nextval('counted'); SELECT lastval()")).doesNotContain("E(");
      assertAnswer(discard, "C(" + discard + ") Z(I)");
      assertThat(client.query("SELECT lastval()")).endsWith("E(55000) Z(I)");
    }
  }

  @Test
  void aSimpleQueryIsOneTransaction() throws IOException {
    assertAnswer("", "I Z(I)");
    assertAnswer(" ; -- nothing", "I Z(I)");
    assertAnswer(
        "INSERT INTO t VALUES (1, ';');; UPDATE t SET v = v WHERE k = 1 RETURNING v; -- done",
        "C(INSERT 0 1) T(v:25) D(;) C(UPDATE 1) Z(I)");
    assertAnswer(
        "INSERT INTO t VALUES (2, 'b'); INSERT INTO t VALUES (1, 'a'); SELECT 1",
        "C(INSERT 0 1) E(23505) Z(I)");
    assertKeys("D(1)");
    assertAnswer(
        "INSERT INTO t VALUES (2, 'b'); COMMIT; DELETE FROM t WHERE k IN (1, 2); SELECT nope",
        "C(INSERT 0 1) N(25P01) C(COMMIT) C(DELETE 2) E(42703) Z(I)");
    assertKeys("D(1) D(2)");
    assertAnswer("DELETE FROM t WHERE k = 2; BEGIN", "C(DELETE 1) C(BEGIN) Z(T)");
    assertAnswer("ROLLBACK", "C(ROLLBACK) Z(I)");
    assertAnswer("DELETE FROM t WHERE k IN (1, 2); SAVEPOINT s", "C(DELETE 2) E(25P01) Z(I)");
    assertAnswer("BEGIN; DELETE FROM t WHERE k IN (1, 2); COMMIT; SELEC 1", "E(42601) Z(I)");
    assertKeys("D(1) D(2)");
  }

  @Test
  void anErrorAbortsATransactionUntilARollback() throws IOException {
    assertAnswer(
        "BEGIN; INSERT INTO t VALUES (1, 'a'); SAVEPOINT s",
        "C(BEGIN) C(INSERT 0 1) C(SAVEPOINT) Z(T)");
    assertAnswer("BEGIN", "N(25001) C(BEGIN) Z(T)");
    assertAnswer("SELECT nope", "E(42703) Z(E)");
    assertAnswer("SELECT 1", "E(25P02) Z(E)");
    assertAnswer("RELEASE s", "E(25P02) Z(E)");
    assertAnswer("", "I Z(E)");
    assertSynced(client.run("SELECT 1"), "E(25P02) Z(E)");
    assertAnswer("ROLLBACK TO other", "E(3B001) Z(E)");
    assertSynced(client.run("ROLLBACK TO SAVEPOINT s"), "1 2 C(ROLLBACK) Z(T)");
    assertAnswer(
        "COMMIT AND CHAIN; INSERT INTO t VALUES (2, 'b'); SELECT nope",
        "C(COMMIT) C(INSERT 0 1) E(42703) Z(E)");
    assertAnswer("COMMIT AND CHAIN", "C(ROLLBACK) Z(T)");
    assertAnswer("INSERT INTO t VALUES (3, 'c'); SELECT nope", "C(INSERT 0 1) E(42703) Z(E)");
    assertSynced(client.run("END"), "1 2 C(ROLLBACK) Z(I)");
    assertKeys("D(1)");
  }

  @Test
  void aSavepointCanBePutAroundDdl() throws IOException {
    assertAnswer(
        "BEGIN; INSERT INTO t VALUES (1, 'a'); SAVEPOINT s",
        "C(BEGIN) C(INSERT 0 1) C(SAVEPOINT) Z(T)");
    assertAnswer("CREATE TABLE t (k INT PRIMARY KEY)", "E(42P07) Z(E)");
    assertAnswer(
        "ROLLBACK TO s; CREATE VIEW saved AS SELECT 1 AS n; RELEASE s",
        "C(ROLLBACK) C(CREATE VIEW) C(RELEASE) Z(T)");
    assertAnswer("COMMIT", "C(COMMIT) Z(I)");
    assertKeys("D(1)");
  }

  /** PostgreSQL can undo DDL, and what came before it. */
  @Test
  void whatDdlHasCommittedIsNotSaidToBeRolledBack() throws IOException {
    client.query("BEGIN; SAVEPOINT s; CREATE VIEW made AS SELECT 1 AS n");
    assertAnswer("ROLLBACK TO s", "E(3B001) Z(E)");
    client.query(
        "ROLLBACK; BEGIN; SAVEPOINT s; INSERT INTO t VALUES (1, 'a'); CREATE TABLE t (k INT PRIMARY KEY)");
    assertThat(client.error.get('M')).endsWith("earlier writes were committed first");
    assertAnswer("ROLLBACK TO s", "E(3B001) Z(E)");
    assertKeys("D(1)");
  }

  @Test
  void aRollbackToASavepointClosesTheCursorsThatCameAfterIt() throws IOException {
    String declare = "DECLARE %s CURSOR WITH HOLD FOR " + THREE + ";";
    client.query(
        "BEGIN; SAVEPOINT a;"
            + declare.formatted("released")
            + "RELEASE a; SAVEPOINT b;"
            + declare.formatted("older")
            + "SAVEPOINT c;"
            + declare.formatted("newer"));
    assertSynced(client.parse("", THREE).bind("bound", ""), "1 2 Z(T)");
    assertAnswer("ROLLBACK TO c; MOVE older; MOVE newer", "C(ROLLBACK) C(MOVE 1) E(34000) Z(E)");
    assertSynced(client.run("ROLLBACK TO c").execute("bound", 0), "1 2 C(ROLLBACK) E(34000) Z(E)");
    assertAnswer("ROLLBACK TO b; MOVE released; MOVE older", "C(ROLLBACK) C(MOVE 1) E(34000) Z(E)");
  }

  /** PostgreSQL has no text with a NUL. */
  @Test
  void aCursorDoesNotSkipARowThatCouldNotBeSent() throws IOException {
    client.query(
        "DECLARE c CURSOR WITH HOLD FOR SELECT chr(n) AS v FROM generate_series(0, 2) AS s(n)");
    assertAnswer("FETCH c", "T(v:25) E(22021) Z(I)");
    assertAnswer("FETCH c", "E(55000) Z(I)");
  }

  /** PostgreSQL would undo the write. */
  @Test
  void aWriteWhoseRowsCannotBeSentSaysIfItWasApplied() throws IOException {
    String write = "INSERT INTO t VALUES (%d, 'a') RETURNING chr(k - k)";
    for (String lone : List.of(write.formatted(1), "COPY (" + write.formatted(2) + ") TO STDOUT")) {
      assertThat(client.query(lone)).endsWith("E(22021) Z(I)");
      assertThat(client.error.get('M')).endsWith("writes were applied");
    }
    assertThat(client.query("SELECT 1; " + write.formatted(3))).endsWith("E(22021) Z(I)");
    assertThat(client.error.get('M')).doesNotContain("applied");
    assertKeys("D(1) D(2)");
  }

  @Test
  void anErrorHasItsPosition() throws IOException {
    assertAnswer(
        "SELECT '😀' AS a;\nSELECT k,\r\n\tv,\tnope FROM t WHERE k = 1",
        "T(a:25) D(😀) C(SELECT 1) E(42703) Z(I)");
    assertThat(client.error).containsEntry('P', "33");
    assertSynced(client.parse("", "SELECT $1, k FROM t WHERE v = 'x' AND nope"), "E(42703) Z(I)");
    assertThat(client.error).containsEntry('P', "39");
    assertAnswer("SELECT k FROM", "E(42601) Z(I)");
    assertThat(client.error).containsEntry('P', "14");
  }

  @Test
  void statementsAndPortalsAreDescribed() throws IOException {
    client.parse("s", "SELECT v, $2 AS n FROM t WHERE k = $1", 0, INT8).message('D', 'S', "s");
    assertSynced(client, "1 t(23,20) T(v:25,n:20) Z(I)");
    assertSynced(
        client.parse("w", "INSERT INTO t VALUES ($1, $2)").message('D', 'S', "w"),
        "1 t(23,25) n Z(I)");
    assertSynced(
        client.bind("", "w", "1", "a").message('D', 'P', "").execute("", 0),
        "2 n C(INSERT 0 1) Z(I)");
    byte[] binaryOneAndTextSeven =
        RawPostgresClient.fields((short) 2, (short) 1, (short) 0, (short) 2, 4, 1, 1, '7');
    client.message('B', "p", "s", binaryOneAndTextSeven, (short) 2, (short) 0, (short) 1);
    assertSynced(
        client.message('D', 'P', "p").execute("p", 0),
        "2 T(v:25,n:20 binary) D(a,0000000000000007) C(SELECT 1) Z(I)");
    assertSynced(
        client.parse("", "").message('D', 'S', "").bind("", "").execute("", 0), "1 t n 2 I Z(I)");
    assertSynced(
        client.parse("", "SELECT 1 AS n", INT4).bind("", "", "5").execute("", 0),
        "1 2 D(1) C(SELECT 1) Z(I)");
  }

  @Test
  void aNullHasItsParametersType() throws IOException {
    client.parse(
        "", "SELECT COALESCE($1, 1) / 2 = 0.5 AS half, COALESCE($2, 1) AS n", NUMERIC, INT8);
    client.message('B', "", "", (short) 0, (short) 2, -1, -1, (short) 2, (short) 0, (short) 1);
    assertSynced(client.execute("", 0), "1 2 D(t,0000000000000001) C(SELECT 1) Z(I)");
  }

  @Test
  void namesAreChecked() throws IOException {
    assertSynced(client.parse("s", "SELECT 1").parse("s", "SELECT 2"), "1 E(42P05) Z(I)");
    assertSynced(client.bind("p", "s").bind("p", "s"), "2 E(42P03) Z(I)");
    assertSynced(client.execute("p", 0), "E(34000) Z(I)");
    assertSynced(client.bind("", "s", "1"), "E(08P01) Z(I)");
    assertSynced(
        client.message('C', 'S', "s").message('C', 'P', "none").bind("", "s"), "3 3 E(26000) Z(I)");
    assertSynced(client.parse("", "SELECT 1; SELECT 2"), "E(42601) Z(I)");
    assertSynced(
        client.run("DELETE FROM t WHERE k = 1").execute("", 0), "1 2 C(DELETE 0) E(55000) Z(I)");
  }

  @Test
  void portalsOfOneStatementAreReadInTurnsUntilTheirTransactionEnds() throws IOException {
    client.query("BEGIN");
    client.parse("", THREE).bind("a", "").bind("b", "").parse("", "SELECT 0");
    assertSynced(client.execute("a", 2).execute("b", 1), "1 2 2 1 D(1) D(2) s D(1) s Z(T)");
    assertSynced(
        client.execute("a", 1).execute("a", 1).execute("a", 0),
        "D(3) s C(SELECT 0) C(SELECT 0) Z(T)");
    assertAnswer("FETCH b", "T(n:23) D(2) C(FETCH 1) Z(T)");
    client.query("COMMIT");
    assertSynced(client.execute("b", 1), "E(34000) Z(I)");

    assertThat(client.parse("", THREE).bind("", "").execute("", 2).message('H').answersUntil("s"))
        .isEqualTo("1 2 D(1) D(2) s");
    assertSynced(client.execute("", 2), "D(3) C(SELECT 1) Z(I)");
  }

  @Test
  void aPipelineIsOneTransactionAndSkipsToItsSync() throws IOException {
    String insert = "INSERT INTO t VALUES ($1, 'a')";
    client
        .run(insert, "1")
        .run(insert, "x")
        .run(insert, "3")
        .message('Q', "DELETE FROM t WHERE k IN (1, 2)")
        .message('S');
    client.run(insert, "4").run(insert, "5").message('S');
    assertThat(client.answers()).matches("1 2 C\\(INSERT 0 1\\) 1 E\\(22...\\) Z\\(I\\)");
    assertThat(client.answers()).isEqualTo("1 2 C(INSERT 0 1) 1 2 C(INSERT 0 1) Z(I)");
    assertKeys("D(4) D(5)");

    assertThat(client.run(insert, "6").message('H').answersUntil("C"))
        .isEqualTo("1 2 C(INSERT 0 1)");
    assertKeys("D(4) D(5)");
    assertSynced(client, "Z(I)");
    assertKeys("D(4) D(5) D(6)");
  }

  /** USING TIMESTAMP, which PostgreSQL lacks, shows the mode: a transaction refuses it. */
  @Test
  void aLoneStatementNeedsNoTransaction() throws IOException {
    String stamped = "INSERT INTO t VALUES (1, 'a') USING TIMESTAMP 1";
    client.query("SET writes = upsert");
    assertAnswer(stamped + ";", "C(INSERT 0 1) Z(I)");
    assertThat(client.run(stamped).answersUntil("2")).isEqualTo("1 2");
    assertSynced(client, "C(INSERT 0 1) Z(I)");
    assertSynced(
        client.run(stamped).message('C', 'P', "").message('H'), "1 2 C(INSERT 0 1) 3 Z(I)");
    assertSynced(client.run(stamped).run("SELECT 1"), "1 2 E(0A001) Z(I)");
  }

  /** PostgreSQL would make the other client wait for a lock. */
  @Test
  void aConflictIsReportedAtTheSync() throws IOException {
    client
        .run("INSERT INTO t VALUES (1, 'a')")
        .run("INSERT INTO t VALUES (2, 'b')")
        .message('H')
        .answersUntil("C");
    client.answersUntil("C");
    try (RawPostgresClient other = RawPostgresClient.signedIn(port)) {
      other.query("INSERT INTO t VALUES (1, 'first')");
    }
    assertSynced(client, "E(40001) Z(I)");
    assertKeys("D(1)");
  }

  @Test
  void sqlReachesPreparedStatements() throws IOException {
    assertAnswer("PREPARE w (int) AS INSERT INTO t VALUES ($1, $2)", "C(PREPARE) Z(I)");
    assertAnswer(
        "EXECUTE w (0.6 + 1, 'a'); EXECUTE w ('3', NULL)", "C(INSERT 0 1) C(INSERT 0 1) Z(I)");
    assertAnswer("EXECUTE w (1)", "E(42601) Z(I)");
    assertSynced(
        client.bind("", "w", "4", "d").execute("", 0).parse("r", "SELECT v FROM t WHERE k = $1"),
        "2 C(INSERT 0 1) 1 Z(I)");
    assertKeys("D(2) D(3) D(4)");
    assertSynced(
        client.parse("", "EXECUTE r (2)").bind("", "").message('D', 'P', "").execute("", 0),
        "1 2 T(v:25) D(a) C(SELECT 1) Z(I)");
    assertAnswer("DEALLOCATE r; DEALLOCATE r", "C(DEALLOCATE) E(26000) Z(I)");
    assertAnswer("DEALLOCATE ALL; EXECUTE w (5, 'e')", "C(DEALLOCATE ALL) E(26000) Z(I)");
    assertAnswer("BEGIN; DISCARD ALL", "C(BEGIN) E(25001) Z(E)");
  }

  @Test
  void cursorsGoForwardAndEndWithTheirTransactionUnlessHeld() throws IOException {
    assertAnswer("DECLARE c CURSOR FOR " + THREE, "E(25P01) Z(I)");
    client.query(
        "BEGIN; DECLARE c BINARY CURSOR FOR "
            + THREE
            + "; DECLARE h CURSOR WITH HOLD FOR "
            + THREE);
    assertAnswer(
        "MOVE c; FETCH 5 FROM c; FETCH c",
        "C(MOVE 1) T(n:23 binary) D(00000002) D(00000003) C(FETCH 2) T(n:23 binary) C(FETCH 0) Z(T)");
    assertAnswer("COMMIT; FETCH c", "C(COMMIT) E(34000) Z(I)");
    assertSynced(
        client.parse("", "FETCH FORWARD 2 IN h").message('D', 'S', "").bind("", "").execute("", 0),
        "1 t T(n:23) 2 D(1) D(2) C(FETCH 2) Z(I)");
    assertAnswer(
        "BEGIN; DECLARE g CURSOR WITH HOLD FOR " + THREE + "; ROLLBACK; FETCH g",
        "C(BEGIN) C(DECLARE CURSOR) C(ROLLBACK) E(34000) Z(I)");
    assertAnswer(
        "FETCH ALL h; CLOSE h; CLOSE h", "T(n:23) D(3) C(FETCH 1) C(CLOSE CURSOR) E(34000) Z(I)");
    client.query("BEGIN");
    assertSynced(
        client.run("DECLARE p CURSOR FOR SELECT $1 + 1 AS n", "1").run("FETCH p"),
        "1 2 C(DECLARE CURSOR) 1 2 D(2) C(FETCH 1) Z(T)");
  }

  @Test
  void aStatementWhoseColumnsHaveChangedDoesNotRun() throws IOException {
    client.query("CREATE TABLE grows (k INT PRIMARY KEY)");
    assertSynced(client.parse("s", "INSERT INTO grows (k) VALUES (1) RETURNING *"), "1 Z(I)");
    client.query("ALTER TABLE grows ADD v TEXT");
    assertSynced(client.bind("", "s").execute("", 0), "E(0A000) Z(I)");
    assertSynced(client.bind("", "s").execute("", 0), "E(0A000) Z(I)");
    assertAnswer("SELECT k FROM grows", "T(k:23) C(SELECT 0) Z(I)");
  }
}

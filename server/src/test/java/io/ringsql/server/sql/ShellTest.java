package io.ringsql.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jline.reader.Candidate;
import org.jline.reader.LineReader;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlline.SqlLine;
import sqlline.SqlLineParser.SqlParserState;

class ShellTest {
  @TempDir Path folder;

  @Test
  void namesAreCompletedAsTheSchemaIsNow() throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:ringsql:embedded:" + folder);
        Statement statement = connection.createStatement()) {
      assertThat(complete(connection, "SELECT * FROM fli|")).containsExactly("KEYWORD");
      statement.execute("CREATE TABLE flights (id INT PRIMARY KEY, delay INT)");
      statement.execute("CREATE TABLE gates (id INT PRIMARY KEY, depth INT)");

      assertThat(complete(connection, "SELECT * FROM fli|")).containsExactly("flights");
      assertThat(complete(connection, "SELECT * FROM public.g|")).containsExactly("public.gates");
      assertThat(complete(connection, "SELECT de|")).containsExactly("delay", "depth");
      assertThat(complete(connection, "SELECT MAX(f.de| ) FROM Flights f"))
          .containsExactly("MAX(f.delay");
    }
  }

  @Test
  void aTimestampIsShownInTheSessionsZone() throws SQLException {
    ShellDriver driver = new ShellDriver("jdbc:ringsql:embedded:" + folder, new Properties());
    try (Connection connection = driver.connect(ShellDriver.ALIAS, new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'Asia/Tokyo'");
      statement.execute("SELECT TIMESTAMPTZ '2024-01-01 00:00Z'");
      ResultSet row = statement.getResultSet();

      assertThat(row.next()).isTrue();
      assertThat(row.getObject(1)).hasToString("2024-01-01 09:00:00+09");
      assertThatThrownBy(() -> row.getObject(2)).isInstanceOf(SQLException.class);
    }
  }

  @Test
  void numbersAreShownWithoutAnExponentWhereTheyCanBe() throws SQLException {
    ShellDriver driver = new ShellDriver("jdbc:ringsql:memory:numbers", new Properties());
    try (Connection connection = driver.connect(ShellDriver.ALIAS, new Properties());
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT 1.25e7, -1.5e-7, 1e300, 0.00000001")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getObject(1)).hasToString("12500000");
      assertThat(row.getObject(2)).hasToString("-0.00000015");
      assertThat(row.getObject(3)).hasToString("1e+300");
      assertThat(row.getObject(4)).hasToString("0.00000001");
    }
  }

  @Test
  void tablesAreListedWithoutTheBuiltInOnes() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:ringsql:memory:listed");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE flights (id INT PRIMARY KEY)");

      assertThat(TableList.list(connection, "").lines())
          .containsExactly(
              "keyspace  name     type",
              "--------  -------  -----",
              "public    flights  table",
              "(1 row)");
      assertThat(TableList.list(connection, " FL%")).contains("flights");
      assertThat(TableList.list(connection, " \"FL%\"")).doesNotContain("flights");
      assertThat(TableList.list(connection, " public.")).contains("flights");
      assertThat(TableList.list(connection, " system.%"))
          .contains("system table")
          .doesNotContain("flights");
    }
  }

  @Test
  void bareWordsAskForHelpOrLeave() {
    assertThat(List.of("help", " HELP; ", "?", "\\?"))
        .allSatisfy(typed -> assertThat(ShellHelp.commandFor(typed)).contains("!help"));
    assertThat(ShellHelp.commandFor("exit;")).contains("!quit");
    assertThat(ShellHelp.commandFor("SELECT\nhelp")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"COMMIT, false", "SELECT 1, true"})
  void leavingWithAnOpenTransactionIsNoted(String last, boolean lost) throws SQLException {
    ShellDriver driver = new ShellDriver("jdbc:ringsql:memory:leaving", new Properties());
    try (Connection connection = driver.connect(ShellDriver.ALIAS, new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute("BEGIN");
      statement.execute(last);
    }

    assertThat(driver.lostTransaction()).isEqualTo(lost);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1;                                      => true
          SELECT 1st;                                    => true
          SELECT ';                                      => false
          SELECT $$;                                     => false
          SELECT $$it's ($$; // isn't it                 => true
          SELECT $a$ $$;                                 => false
          SELECT $a$it's $$ ($a$;                        => true
          SELECT 1 // later;                             => false
          BEGIN;                                         => true
          BEGIN BATCH DELETE FROM t;                     => false
          BEGIN BATCH DELETE FROM t; APPLY BATCH;        => true
          !tables                                        => true
          """)
  void aStatementRunsOnceItIsWhole(String typed, boolean runs) {
    StatementEnds parser = new StatementEnds(new SqlLine());

    assertThat(
            parser.parseState(typed, typed.length(), ParseContext.ACCEPT_LINE).getState()
                == SqlParserState.OK)
        .isEqualTo(runs);
  }

  @Test
  void historyIsPrivateAndHoldsNoPassword() throws IOException {
    Path file = Files.createFile(folder.resolve("history"));
    PrivateHistory.prepare(file);
    LineReader reader = reader();
    reader.setVariable(LineReader.HISTORY_FILE, file);
    PrivateHistory history = new PrivateHistory();
    history.attach(reader);

    List.of("SELECT 1;", "!conn url ana hunter2", "!open url ana hunter2", "x?Password=hunter2")
        .forEach(history::add);
    history.save();

    assertThat(Files.readAllLines(file)).singleElement().asString().endsWith("SELECT 1;");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  /** Presses Tab where the bar is. */
  private static List<String> complete(Connection connection, String typed) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    new NameCompleter(() -> Optional.of(connection), new StringsCompleter("KEYWORD"))
        .complete(
            reader(),
            new DefaultParser()
                .parse(typed.replace("|", ""), typed.indexOf('|'), ParseContext.COMPLETE),
            candidates);
    return candidates.stream().map(Candidate::value).toList();
  }

  private static LineReader reader() throws IOException {
    return new LineReaderImpl(
        new DumbTerminal(InputStream.nullInputStream(), OutputStream.nullOutputStream()));
  }
}

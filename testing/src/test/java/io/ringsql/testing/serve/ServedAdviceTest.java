package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.testing.script.TextRows;
import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code ringsql advise} without a file, on what a server has rejected. */
final class ServedAdviceTest {
  private static final String BY_VALUE = "SELECT v, COUNT(*) FROM t GROUP BY v";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rejectedQueriesPassOnceTheAdviceIsRun(boolean enforce, @TempDir Path folder)
      throws SQLException {
    String store = "jdbc:ringsql:embedded:" + folder;
    try (TestServer server = new TestServer(store, enforce, Protection.NONE, ServerLimits.DEFAULT);
        Connection connection = server.connect("?timeZone=UTC")) {
      assertThat(command("advise", server.url())).contains("No query here needs a change");
      TestServer.fill(connection, 5);
      PreparedStatement above =
          connection.prepareStatement("SELECT COUNT(*) FROM t WHERE c % 2 > ?");
      above.setInt(1, 0);
      assertFails("54R01", above::executeQuery);
      assertFails("54R01", () -> query(connection, BY_VALUE));

      String advice = command("advise", server.url());
      assertThat(advice.replace("\n-- ", " ").contains("its operator must run this"))
          .isEqualTo(enforce);
      command("sql", enforce ? store : server.url(), "-e", advice);

      assertThat(query(connection, BY_VALUE)).containsExactly("v | 5");
      assertThat(TextRows.of(above.executeQuery())).containsExactly("2");
      above.setInt(1, -1);
      assertThat(TextRows.of(above.executeQuery())).containsExactly("5");
      assertThat(command("advise", server.url())).doesNotContain("CREATE");
    }
  }

  private static String command(String... arguments) {
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    assertThat(Main.run(new Console(out, out), arguments)).as("%s", printed).isZero();
    return printed.toString();
  }
}

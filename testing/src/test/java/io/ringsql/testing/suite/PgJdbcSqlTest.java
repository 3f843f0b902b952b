package io.ringsql.testing.suite;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Joiner;
import io.ringsql.adapter.script.Script;
import io.ringsql.adapter.script.Step;
import io.ringsql.testing.script.PgJdbcEngine;
import io.ringsql.testing.serve.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** The SQL scripts through the PostgreSQL port, in each of the ways in which pgJDBC can speak. */
final class PgJdbcSqlTest {
  private static final String SIMPLE = "preferQueryMode=simple";

  private static TestServer server;

  @BeforeAll
  static void start() {
    server = new TestServer("jdbc:ringsql:memory:pgjdbc?writes=upsert");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @TestFactory
  List<DynamicNode> simpleQueries() throws Exception {
    return corpus(SIMPLE);
  }

  @TestFactory
  List<DynamicNode> extendedQueriesInText() throws Exception {
    return corpus("binaryTransfer=false");
  }

  @TestFactory
  List<DynamicNode> extendedQueriesInBinary() throws Exception {
    return corpus("prepareThreshold=-1");
  }

  private static List<DynamicNode> corpus(String mode) throws IOException, SQLException {
    List<DynamicNode> scripts = new ArrayList<>();
    for (Path file : Script.files()) {
      String keyspace = "test_" + UUID.randomUUID().toString().replace("-", "");
      try (Connection connection = DriverManager.getConnection(server.postgresUrl())) {
        connection.createStatement().execute("CREATE KEYSPACE " + keyspace);
      }
      Stream<DynamicNode> tests =
          Script.read(file, keyspace).sections().stream()
              .map(part -> dynamicTest(part.title(), () -> run(part, keyspace, mode)));
      scripts.add(dynamicContainer(file.getFileName().toString(), tests));
    }
    return scripts;
  }

  private static void run(Script.Section section, String keyspace, String mode)
      throws SQLException {
    Map<String, String> settings = new HashMap<>(section.properties());
    settings.put("keyspace", keyspace);
    Properties properties = new Properties();
    properties.put("options", "-c " + Joiner.on(" -c ").withKeyValueSeparator("=").join(settings));
    // The scripts go on after an error in a transaction, which this port would abort.
    properties.put("autosave", "always");
    try (Connection connection =
        DriverManager.getConnection(server.postgresUrl() + "&" + mode, properties)) {
      // pgJDBC sends the JVM's zone, which outranks the options.
      connection
          .createStatement()
          .execute("SET TIME ZONE '" + settings.getOrDefault("timeZone", "UTC") + "'");
      // A simple query cannot tell the server of setMaxRows.
      List<Step> steps =
          section.steps().stream()
              .filter(step -> !mode.equals(SIMPLE) || !step.directives().containsKey("maxrows"))
              .toList();
      new Script.Section(section.title(), settings, steps).verify(new PgJdbcEngine(connection));
    }
  }
}

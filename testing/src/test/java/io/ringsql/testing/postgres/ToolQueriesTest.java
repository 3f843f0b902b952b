package io.ringsql.testing.postgres;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.ringsql.adapter.script.Script;
import io.ringsql.testing.script.JdbcEngine;
import io.ringsql.testing.serve.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Queries like those of BI tools give the same rows on our PostgreSQL port as on PostgreSQL. */
final class ToolQueriesTest {
  /** The first script makes what the others read. */
  private static final List<String> SCRIPTS =
      List.of("shop", "metabase", "superset", "grafana", "dbeaver", "npgsql");

  @TestFactory
  Stream<DynamicTest> onRingSql(@TempDir Path folder) throws IOException {
    TestServer server = new TestServer("jdbc:ringsql:embedded:" + folder + "?scanTables=shop.*");
    return sections(() -> DriverManager.getConnection(server.postgresUrl())).onClose(server::close);
  }

  @TestFactory
  @Tag("postgres")
  Stream<DynamicTest> onPostgres(@TempDir Path folder) throws IOException {
    TestPostgres postgres = new TestPostgres(folder);
    return sections(postgres::connect)
        .onClose(
            () -> {
              try {
                postgres.close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private static Stream<DynamicTest> sections(Callable<Connection> server) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String name : SCRIPTS) {
      Script script = Script.read(Path.of("src/test/resources/tools", name + ".sql"), "shop");
      for (Script.Section section : script.sections()) {
        tests.add(dynamicTest(name + ": " + section.title(), () -> verify(section, server)));
      }
    }
    return tests.stream();
  }

  private static void verify(Script.Section section, Callable<Connection> server) throws Exception {
    try (Connection connection = server.call();
        Statement statement = connection.createStatement()) {
      // pgJDBC asks for the JVM's zone.
      statement.execute("SET TIME ZONE 'UTC'");
      section.verify(new JdbcEngine(connection, 0));
    }
  }
}

package io.ringsql.testing.suite;

import io.ringsql.testing.serve.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

final class ServedSqlTest extends SqlSuite {
  private static TestServer server;

  @BeforeAll
  static void start(@TempDir Path folder) {
    server = new TestServer(folder);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  String url() {
    return server.url();
  }

  /** A second pass is too long for every build. */
  @Override
  @TestFactory
  @Tag("cluster")
  List<DynamicNode> scriptsWithOneRowAPage() throws Exception {
    return super.scriptsWithOneRowAPage();
  }
}

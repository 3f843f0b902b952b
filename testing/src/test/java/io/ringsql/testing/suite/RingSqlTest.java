package io.ringsql.testing.suite;

import io.ringsql.storage.node.TestRing;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

final class RingSqlTest extends SqlSuite {
  private static TestRing ring;

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 3);
  }

  @AfterAll
  static void stop() {
    ring.close();
  }

  @Override
  String url() {
    return "jdbc:ringsql:ring://" + ring.location();
  }

  /** These are mostly DDL, or add little to their run on the embedded store. */
  @Override
  Set<String> slowScripts() {
    return Set.of(
        "alter.sql",
        "constraints-upsert.sql",
        "cql-functions.sql",
        "definitions.sql",
        "describe.sql",
        "dialect.sql",
        "fanout.sql",
        "identity.sql",
        "json-columns.sql",
        "keyless.sql",
        "literals.sql",
        "plans.sql",
        "rules.sql",
        "saved-queries.sql",
        "series.sql",
        "tools.sql");
  }

  /** A second pass is too long for every build. */
  @Override
  @TestFactory
  @Tag("cluster")
  List<DynamicNode> scriptsWithOneRowAPage() throws Exception {
    return super.scriptsWithOneRowAPage();
  }
}

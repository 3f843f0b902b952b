package io.ringsql.testing.suite;

import io.ringsql.storage.node.TestRing;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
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
}

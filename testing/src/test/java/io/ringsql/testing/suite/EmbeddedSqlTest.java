package io.ringsql.testing.suite;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

final class EmbeddedSqlTest extends SqlSuite {
  @TempDir static Path folder;

  @Override
  String url() {
    return "jdbc:ringsql:embedded:" + folder;
  }
}

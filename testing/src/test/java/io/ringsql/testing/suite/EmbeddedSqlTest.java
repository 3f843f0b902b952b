package io.ringsql.testing.suite;

import io.ringsql.adapter.execute.spill.SpillSpace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

final class EmbeddedSqlTest extends SqlSuite {
  private static final @Nullable String FORCED = System.getProperty(SpillSpace.FORCED_PROPERTY);

  @TempDir static Path folder;

  /** This store is the quickest, so it does the widest search. */
  @Override
  int seeds() {
    return Integer.getInteger("seeds", 10);
  }

  /** {@code -Pspill} runs the whole suite this way. */
  @TestFactory
  List<DynamicNode> spillingNeverChangesAnAnswer() throws SQLException {
    List<DynamicNode> trials = pushdownTrials(2);
    System.setProperty(SpillSpace.FORCED_PROPERTY, "600");
    return trials;
  }

  @AfterEach
  void restoreSpilling() {
    if (FORCED == null) {
      System.clearProperty(SpillSpace.FORCED_PROPERTY);
    } else {
      System.setProperty(SpillSpace.FORCED_PROPERTY, FORCED);
    }
  }

  @Override
  String url() {
    return "jdbc:ringsql:embedded:" + folder;
  }
}

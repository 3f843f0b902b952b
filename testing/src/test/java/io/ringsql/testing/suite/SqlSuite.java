package io.ringsql.testing.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.ringsql.testing.pushdown.PushdownTrial;
import io.ringsql.testing.script.Script;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/**
 * The SQL tests that every store must pass. A store's test extends this class and gives its URL.
 */
abstract class SqlSuite {
  /** {@code -Dseeds=1000} searches further. */
  private static final int SEEDS = Integer.getInteger("seeds", 10);

  /** Keeps the store's client and its plan cache alive from one connection to the next. */
  private Connection keptOpen;

  abstract String url();

  int replicationFactor() {
    return 3;
  }

  @BeforeEach
  final void open() throws SQLException {
    keptOpen = DriverManager.getConnection(url());
  }

  @AfterEach
  final void close() throws SQLException {
    keptOpen.close();
  }

  @TestFactory
  final List<DynamicNode> scripts() throws Exception {
    return corpus(0);
  }

  @TestFactory
  final List<DynamicNode> scriptsWithOneRowAPage() throws Exception {
    return corpus(1);
  }

  @TestFactory
  final Stream<DynamicNode> pushdownNeverChangesAnAnswer() {
    return IntStream.range(0, SEEDS)
        .mapToObj(seed -> dynamicTest("seed " + seed, () -> trial(seed)));
  }

  private void trial(int seed) throws SQLException {
    try (Connection pushed = connect(newKeyspace(), Map.of("fullScan", "allow"));
        Connection unpushed =
            connect(newKeyspace(), Map.of("fullScan", "allow", "pushdown", "false"))) {
      new PushdownTrial(seed, pushed, unpushed).run();
    }
  }

  private List<DynamicNode> corpus(int fetchSize)
      throws IOException, SQLException, URISyntaxException {
    List<DynamicNode> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(SqlSuite.class.getResource("/scripts").toURI()))) {
      for (Path file : files.sorted().toList()) {
        String keyspace = newKeyspace();
        Stream<DynamicNode> tests =
            Script.read(file, keyspace).sections().stream()
                .map(part -> dynamicTest(part.title(), () -> run(part, keyspace, fetchSize)));
        scripts.add(dynamicContainer(file.getFileName().toString(), tests));
      }
    }
    assertThat(scripts).isNotEmpty();
    return scripts;
  }

  private void run(Script.Section section, String keyspace, int fetchSize) throws SQLException {
    try (Connection connection = connect(keyspace, section.properties())) {
      assertAll(section.steps().stream().map(step -> () -> step.verify(connection, fetchSize)));
    }
  }

  private String newKeyspace() throws SQLException {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    try (Statement statement = keptOpen.createStatement()) {
      statement.execute(
          "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %s}"
              .formatted(name, replicationFactor()));
    }
    return name;
  }

  private Connection connect(String keyspace, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.put("keyspace", keyspace);
    return DriverManager.getConnection(url(), properties);
  }
}

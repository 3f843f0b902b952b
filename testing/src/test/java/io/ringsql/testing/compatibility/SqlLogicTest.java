package io.ringsql.testing.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs SQLite's sqllogictest files, as they are written for PostgreSQL, on the embedded store. */
final class SqlLogicTest {
  private static final String ROOT = "test/";
  private static final int ALL = Integer.MAX_VALUE;

  /** The first draw that matches a file says how many of its queries run, from its start. */
  private static final List<Draw> DRAWS =
      List.of(
          new Draw("evidence/.*", ALL, ALL),
          new Draw("select[123].test", 120, ALL),
          new Draw("select[45].test", 40, ALL),
          new Draw("index/\\w+/10/slt_good_1.test", 60, 500),
          new Draw("index/.*/slt_good_[01].test", 0, 500),
          new Draw("random/\\w+/slt_good_0.test", 300, 300),
          new Draw("random/.*", 0, 60));

  private record Draw(String files, int sample, int full) {}

  @Test
  void givesTheRecordedAnswers(@TempDir Path folder) throws IOException, SQLException {
    Extent extent = Extent.chosen();
    Scorecard card = Scorecard.forSuite("sqllogictest");
    try (Connection connection =
            DriverManager.getConnection("jdbc:ringsql:embedded:" + folder + "?fullScan=allow");
        Statement statement = connection.createStatement()) {
      for (String file : files()) {
        int queries = queriesToRun(file, extent);
        if (queries > 0) {
          statement.execute("CREATE KEYSPACE logic");
          statement.execute("USE logic");
          run(file, queries, statement, card);
          statement.execute("DROP KEYSPACE logic");
        }
      }
    }
    card.print();
    Scorecard.Score queries = card.score("queries");
    System.out.println("sqllogictest queries: " + queries);
    card.assertOnlyKnownFailures(extent);
    assertThat(queries.run()).isGreaterThan(extent == Extent.FULL ? 50_000 : 2_000);
    if (extent == Extent.FULL) {
      assertThat(queries.percent()).isGreaterThanOrEqualTo(99.9);
    }
  }

  private static List<String> files() throws IOException {
    JarURLConnection jar = (JarURLConnection) resource("select1.test").openConnection();
    return jar.getJarFile().stream()
        .map(JarEntry::getName)
        .filter(name -> name.startsWith(ROOT) && name.endsWith(".test"))
        .map(name -> name.substring(ROOT.length()))
        .sorted()
        .toList();
  }

  private static URL resource(String file) {
    return SqlLogicTest.class.getResource("/" + ROOT + file);
  }

  private static int queriesToRun(String file, Extent extent) {
    return DRAWS.stream()
        .filter(draw -> file.matches(draw.files()))
        .findFirst()
        .map(draw -> extent == Extent.FULL ? draw.full() : draw.sample())
        .orElse(0);
  }

  private static void run(String file, int queries, Statement statement, Scorecard card)
      throws IOException {
    LogicSchema schema = new LogicSchema(statement);
    String folder = file.replaceFirst("(/|\\d).*", "");
    try (Reader text = new InputStreamReader(resource(file).openStream(), UTF_8)) {
      LogicReader reader = new LogicReader(text);
      int left = queries;
      for (Optional<LogicRecord> next = reader.next();
          next.isPresent() && left > 0;
          next = reader.next()) {
        String id = file + ":" + next.get().line();
        if (next.get() instanceof LogicRecord.Query query) {
          card.add("queries in " + folder, id, query.sql(), check(query, statement));
          left--;
        } else if (next.get() instanceof LogicRecord.Update update) {
          card.add("statements", id, update.sql(), check(update, schema));
        }
      }
    }
  }

  private static Optional<Failure> check(LogicRecord.Query query, Statement statement) {
    try (ResultSet result = statement.executeQuery(query.sql())) {
      return LogicAnswer.check(query, result);
    } catch (SQLException e) {
      return Optional.of(Failure.of(e));
    }
  }

  private static Optional<Failure> check(LogicRecord.Update update, LogicSchema schema) {
    try {
      schema.update(update.sql());
      return update.mustFail() ? Optional.of(Failure.wrong("Did not fail")) : Optional.empty();
    } catch (SQLException e) {
      return update.mustFail() ? Optional.empty() : Optional.of(Failure.of(e));
    }
  }
}

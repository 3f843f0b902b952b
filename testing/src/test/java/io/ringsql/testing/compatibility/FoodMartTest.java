package io.ringsql.testing.compatibility;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the FoodMart queries whose tables exist on the embedded store, and checks their rows. */
final class FoodMartTest {
  private static final int SAMPLE_INTERVAL = 25;

  @Test
  void givesTheRecordedRows(@TempDir Path folder) throws IOException, SQLException {
    Extent extent = Extent.chosen();
    Scorecard card = Scorecard.forSuite("foodmart");
    FoodMartData data = new FoodMartData();
    List<FoodMartQuery> queries =
        FoodMartQuery.read(
            query ->
                data.tables().containsAll(query.tables())
                    && (extent == Extent.FULL || isSampled(query)));
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:ringsql:embedded:" + folder + "?fullScan=allow&timeZone=UTC");
        Statement statement = connection.createStatement()) {
      data.load(
          queries.stream().flatMap(query -> query.tables().stream()).collect(toSet()), statement);
      for (FoodMartQuery query : queries) {
        String group = query.rows().isEmpty() ? "queries with no rows" : "queries with rows";
        card.add(group, String.valueOf(query.id()), query.sql(), check(query, statement));
      }
    }
    card.print();
    Scorecard.Score score = card.score("queries");
    System.out.println("FoodMart queries: " + score);
    card.assertOnlyKnownFailures(extent);
    assertThat(score.run()).isGreaterThan(extent == Extent.FULL ? 6_700 : 200);
    if (extent == Extent.FULL) {
      assertThat(score.percent()).isGreaterThanOrEqualTo(99.5);
    }
  }

  /** The summary tables are left to the full run, since they take long to load for few queries. */
  private static boolean isSampled(FoodMartQuery query) {
    return query.id() % SAMPLE_INTERVAL == 0
        && query.tables().stream().noneMatch(table -> table.startsWith("agg_"));
  }

  private static Optional<Failure> check(FoodMartQuery query, Statement statement) {
    try (ResultSet result = statement.executeQuery(query.sql())) {
      return query.check(result);
    } catch (SQLException e) {
      return Optional.of(Failure.of(e));
    }
  }
}

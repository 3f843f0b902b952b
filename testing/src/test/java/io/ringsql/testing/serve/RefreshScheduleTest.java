package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.SummaryUpkeep;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.Eventually;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Servers in front of one store share the refreshes of REFRESH EVERY. */
final class RefreshScheduleTest {
  private static final String URL = "jdbc:ringsql:memory:scheduled";
  private static final String ONE_FAILURE = "ringsql_refreshes_total{outcome=\"failed\"} 1.0";

  @Test
  void oneOfTwoServersRunsADueRefreshAndBothShowItsFailure() throws Exception {
    try (Connection direct = DriverManager.getConnection(URL);
        Statement statement = direct.createStatement();
        TestServer first = new TestServer(URL);
        TestServer second = new TestServer(URL)) {
      statement.execute("CREATE TABLE t (k INT PRIMARY KEY, n INT)");
      statement.execute("INSERT INTO t VALUES (1, 0)");
      statement.execute(
          "CREATE MATERIALIZED VIEW s REFRESH EVERY '1 hour' AS SELECT /*+ FULL_SCAN */ 1 / n AS x FROM t WITH NO DATA");
      first.await("ringsql_summaries_failing 1.0");
      second.await("ringsql_summaries_failing 1.0");
      Eventually.await(() -> failures(first) + failures(second) > 0);
      assertThat(failures(first) + failures(second)).isOne();
      assertThat(query(direct, "SELECT refresh_error FROM system.tables WHERE table_name = 's'"))
          .singleElement()
          .asString()
          .startsWith("22012");
    }
  }

  @Test
  void anEnforcingServerRunsTheScansThatItsClientsCannotAskFor() throws Exception {
    String create =
        "CREATE MATERIALIZED VIEW s REFRESH EVERY 1 SECOND AS SELECT /*+ FULL_SCAN */ COUNT(*) AS n FROM t";
    try (Connection direct = DriverManager.getConnection(URL);
        Statement operator = direct.createStatement();
        Store store = new StoreTarget("memory", "scheduled").open(Duration.ofSeconds(10))) {
      try (TestServer server = new TestServer(URL, true, Protection.NONE, ServerLimits.DEFAULT);
          Connection served = server.connect("");
          Statement client = served.createStatement()) {
        client.execute("CREATE TABLE t (k INT PRIMARY KEY)");
        assertFails("54R01", () -> client.execute(create + " WITH NO DATA"));
        operator.execute(create);
        assertFails("54R01", () -> client.execute("REFRESH MATERIALIZED VIEW s"));
        client.execute("INSERT INTO t VALUES (1)");
        Eventually.await(() -> query(served, "TABLE s").equals(List.of("1")));
      }
      assertThat(store.schema().summary("public", "s").storedTables()).hasSize(1);
    }
  }

  @Test
  void onlyOneOfTwoThatFindARefreshDueBeginsIt() throws Exception {
    try (Connection direct = DriverManager.getConnection(URL);
        Session session = Session.open(ConnectionUrl.parse(URL, new Properties()))) {
      direct.createStatement().execute("CREATE MATERIALIZED VIEW s AS SELECT 1 AS one");
      Summary due = session.schema().summary("public", "s");
      SummaryUpkeep upkeep = new SummaryUpkeep(session);
      assertThat(upkeep.refresh(due, new Cancellation())).isTrue();
      assertThat(upkeep.refresh(due, new Cancellation())).isFalse();
    }
  }

  private static int failures(TestServer server) throws IOException {
    return server.http("/metrics", null).body().contains(ONE_FAILURE) ? 1 : 0;
  }
}

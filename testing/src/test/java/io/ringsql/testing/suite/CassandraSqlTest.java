package io.ringsql.testing.suite;

import io.ringsql.storage.cassandra.TestCassandra;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

final class CassandraSqlTest extends SqlSuite {
  @Override
  String url() {
    return "jdbc:ringsql:cassandra://" + TestCassandra.shared().location();
  }

  @Override
  int replicationFactor() {
    return 1;
  }

  /** These spend most of their time waiting for schema changes. */
  @Override
  Set<String> slowScripts() {
    return Set.of(
        "alter.sql",
        "constraints-upsert.sql",
        "constraints.sql",
        "contains.sql",
        "definitions.sql",
        "elements.sql",
        "fanout.sql",
        "identity.sql",
        "json-columns.sql",
        "keyless.sql",
        "literals.sql",
        "model.sql",
        "rewrites.sql",
        "saved-queries.sql",
        "sequences.sql",
        "summaries.sql",
        "transactions.sql",
        "views.sql");
  }

  /** Cassandra's slow schema changes make a second pass too long for every build. */
  @Override
  @TestFactory
  @Tag("cluster")
  List<DynamicNode> scriptsWithOneRowAPage() throws Exception {
    return super.scriptsWithOneRowAPage();
  }

  @Override
  @TestFactory
  @Tag("cluster")
  List<DynamicNode> transactionsAnswerAsTheirModel() throws SQLException {
    return super.transactionsAnswerAsTheirModel();
  }

  @Override
  @Test
  @Tag("cluster")
  void readersSeeWholeRefreshes() throws Exception {
    super.readersSeeWholeRefreshes();
  }

  @Override
  @Test
  @Tag("cluster")
  void aKeyspaceIsMadeAgainFromItsDescription() throws SQLException {
    super.aKeyspaceIsMadeAgainFromItsDescription();
  }

  @Override
  @Test
  @Tag("cluster")
  void theGuardsAdviceWorks() throws SQLException {
    super.theGuardsAdviceWorks();
  }

  @Override
  @TestFactory
  @Tag("cluster")
  List<DynamicNode> aValueIsFoundByWhateverWroteIt() throws SQLException {
    return super.aValueIsFoundByWhateverWroteIt();
  }
}

package io.ringsql.storage.cassandra.ddl;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Sends the requests of one schema change, and gathers their warnings. They fail as the Java driver
 * does.
 *
 * <p>Cassandra orders only the changes that reach one node. Two nodes that each create a table of
 * the same name end up with different tables. So every client in a data centre picks the same node.
 */
final class DdlRequests {
  private static final Duration MAX_AGREEMENT_WAIT = Duration.ofSeconds(10);

  private final CqlSession session;
  private final CassandraCatalog catalog;
  private final Duration timeout;
  private final Set<String> warnings = new LinkedHashSet<>();

  DdlRequests(CqlSession session, CassandraCatalog catalog, Duration timeout) {
    this.session = session;
    this.catalog = catalog;
    this.timeout = timeout;
  }

  /** Runs a definition, and waits until the nodes and this client have it. */
  void define(String cql) {
    ExecutionInfo run =
        session.execute(addressed(SimpleStatement.newInstance(cql))).getExecutionInfo();
    warnings.addAll(run.getWarnings());
    // If the nodes agreed at once, the driver has already read the new schema.
    if (!run.isSchemaInAgreement() && !awaitAgreement()) {
      warn("The change is made, but not every Cassandra node has it yet");
    }
  }

  /** Runs a lightweight transaction among all data centres, and says whether it was applied. */
  boolean applies(Statement<?> conditional) {
    return session
        .execute(
            addressed(conditional)
                .setConsistencyLevel(ConsistencyLevel.QUORUM)
                .setSerialConsistencyLevel(ConsistencyLevel.SERIAL))
        .wasApplied();
  }

  /** Writes an entry that depends on no other, which needs no lock. */
  void write(CatalogTable table, CatalogTable.Key key, String value) {
    session.execute(
        addressed(table.write(key, value)).setConsistencyLevel(ConsistencyLevel.QUORUM));
  }

  /** Removes entries that describe nothing any more, which needs no lock. */
  void remove(CatalogTable table, Set<CatalogTable.Key> keys) {
    List<BatchableStatement<?>> removals = new ArrayList<>();
    keys.forEach(key -> removals.add(table.write(key, null)));
    session.execute(
        addressed(BatchStatement.newInstance(BatchType.UNLOGGED, removals))
            .setConsistencyLevel(ConsistencyLevel.QUORUM));
  }

  /** Waits for the nodes to agree, and says whether they did. Then it reads the schema again. */
  boolean awaitAgreement() {
    Duration wait = Collections.min(List.of(timeout, MAX_AGREEMENT_WAIT));
    boolean agreed =
        BlockingWaits.until(session::checkSchemaAgreement, System.nanoTime() + wait.toNanos());
    BlockingWaits.result(catalog.refresh(), timeout);
    return agreed;
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  private Statement<?> addressed(Statement<?> statement) {
    Node first =
        session.getMetadata().getNodes().values().stream()
            .filter(
                node ->
                    node.getDistance() == NodeDistance.LOCAL
                        && node.getOpenConnections() > 0
                        && node.getState() == NodeState.UP)
            .min(Comparator.comparing(node -> String.valueOf(node.getHostId())))
            .orElse(null);
    return statement.setNode(first).setTimeout(timeout);
  }
}

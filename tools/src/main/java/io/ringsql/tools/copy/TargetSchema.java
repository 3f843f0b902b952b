package io.ringsql.tools.copy;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.tools.cells.SchemaCreator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The definitions that a copy makes in its target. Those that are there already stay as they are.
 */
record TargetSchema(Endpoint to, Keyspace wanted, @Nullable Keyspace existing) {

  /** Unlike a ring, Cassandra counts a quorum by the factor even where it has fewer nodes. */
  Optional<String> problem() {
    if (existing == null || !to.isCassandra()) {
      return Optional.empty();
    }
    int factor = factor(existing.replication());
    int needed = to.options().consistency() == StoreConsistency.ALL ? factor : factor / 2 + 1;
    int nodes = to.nodes().size();
    return needed <= nodes
        ? Optional.empty()
        : Optional.of(
            ("Keyspace %1$s: its replication factor in the target is %2$s, so a write needs %3$s nodes, and Cassandra has %4$s."
                    + " Run there: ALTER KEYSPACE \"%1$s\" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %4$s}")
                .formatted(wanted.name(), factor, needed, nodes));
  }

  /** Creates what is missing. */
  void create(Consumer<String> report) {
    if (existing == null) {
      createKeyspace(report);
    }
    SchemaCreator.createContents(to.store(), wanted, to.options().timeout());
    SchemaCreator.createViews(
        to.store(), new Schema(0, Map.of(wanted.name(), wanted)), to.options().timeout());
  }

  private void createKeyspace(Consumer<String> report) {
    int asked = factor(wanted.replication());
    // The names of the source's data centres mean nothing to the target.
    Replication replication = to.store().replicationFor(asked);
    int factor = factor(replication);
    to.store()
        .changeSchema(
            new SchemaChange.CreateKeyspace(wanted.name(), replication, true),
            to.options().timeout());
    report.accept(
        "Created keyspace "
            + wanted.name()
            + " with replication factor "
            + factor
            + (factor < asked ? ", not " + asked + ", as Cassandra has no more nodes" : ""));
  }

  /** Returns the most copies in any one data centre. */
  private static int factor(Replication replication) {
    return replication instanceof Replication.PerDatacenter each
        ? each.factors().values().stream().reduce(1, Math::max)
        : replication.factor();
  }
}

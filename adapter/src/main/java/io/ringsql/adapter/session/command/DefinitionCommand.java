package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement that changes the schema. It takes no arguments and gives no rows. */
public interface DefinitionCommand extends Command {
  @Override
  default Signature signature() {
    return Signature.NONE;
  }

  @Override
  default boolean writes() {
    return true;
  }

  @Override
  default boolean mayScan() {
    return false;
  }

  /** Plans a query that a definition needs, while it runs. */
  static <T> T planned(
      Schema schema,
      @Nullable String keyspace,
      Invocation invocation,
      Function<QueryPlanner, T> planning) {
    return PlanningThread.plan(
        invocation.cancellation(),
        () ->
            planning.apply(
                new QueryPlanner(
                    schema,
                    keyspace,
                    invocation.settings(),
                    invocation.arguments(),
                    new OperatorCompiler().expressions()::compile)));
  }

  /** Has the store make a change, and passes on its warnings. */
  static void send(SchemaChange change, Invocation invocation) {
    DefinitionRights.check(change, invocation.settings().rights());
    invocation
        .store()
        .changeSchema(change, invocation.settings().timeout())
        .forEach(invocation.warningLog()::addFromStore);
  }

  /** Returns false if another client was first, whose relation is not this statement's to fill. */
  static boolean create(SchemaChange creation, boolean ifNotExists, Invocation invocation) {
    try {
      send(creation, invocation);
      return true;
    } catch (RingSqlException e) {
      if (e.state() == SqlState.DUPLICATE_TABLE && ifNotExists) {
        return false;
      }
      throw e;
    }
  }
}

package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.storage.Store;
import io.ringsql.storage.schema.SchemaChange;
import java.time.Duration;
import java.util.List;

/**
 * A DDL statement.
 *
 * @param fitsReplication whether it creates a keyspace whose replication is left to the store
 */
public record SchemaCommand(SchemaChange change, List<Warning> warnings, boolean fitsReplication)
    implements Command {
  @Override
  public Signature signature() {
    return Signature.NONE;
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public boolean mayScan() {
    return false;
  }

  @Override
  public Result execute(Invocation invocation) {
    Store store = invocation.store();
    Duration timeout = invocation.settings().timeout();
    BuiltIns.checkAllowed(change, () -> store.refreshSchema(timeout));
    warnings.forEach(invocation.warningLog()::add);
    store.changeSchema(fittedTo(store), timeout).forEach(invocation.warningLog()::addFromStore);
    return new Result.Count(0, invocation.warnings());
  }

  private SchemaChange fittedTo(Store store) {
    return fitsReplication && change instanceof SchemaChange.CreateKeyspace create
        ? new SchemaChange.CreateKeyspace(
            create.name(),
            store.replicationFor(create.replication().factor()),
            create.ifNotExists())
        : change;
  }
}

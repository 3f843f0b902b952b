package io.ringsql.adapter.execute.query;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Rights;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * SELECT ... FOR UPDATE. In a transaction it runs to its end at once, so that its rows are
 * conditions of the commit whether or not the caller takes them. Outside one it is a plain query.
 */
public record LockingQuery(QueryCommand query, Set<Table> tables) implements Command {
  /** Locks the tables with these names, or with no names all that the query reads. */
  public static LockingQuery of(
      QueryCommand query, Set<String> names, Predicate<String> isView, Rights rights) {
    Set<Table> tables = new HashSet<>();
    for (BoundRead bound : query.plan().reads()) {
      Table table = bound.read().table();
      if (names.isEmpty() || names.contains(table.name())) {
        if (!rights.mayRead(table)) {
          // The commit would test, and its conflict would name, what the view does not show.
          throw SqlState.NOT_PERMITTED.error(
              "FOR UPDATE needs the right to read the tables behind the query's views. Name other tables after OF");
        } else if (table.kind() != Table.Kind.TABLE) {
          throw SqlState.UNSUPPORTED.error(
              "FOR UPDATE cannot lock rows of %s, which is read-only. Name other tables after OF",
              table.qualifiedName());
        }
        tables.add(table);
      }
    }
    for (String name : names) {
      if (isView.test(name) && tables.stream().noneMatch(table -> table.name().equals(name))) {
        throw SqlState.UNSUPPORTED.error(
            "FOR UPDATE OF cannot name the view %s. Without OF, it locks all that the query reads",
            name);
      }
    }
    return new LockingQuery(query, Set.copyOf(tables));
  }

  @Override
  public Signature signature() {
    return query.signature();
  }

  @Override
  public List<String> explain(Invocation invocation) {
    return query.explain(invocation);
  }

  @Override
  public Result execute(Invocation invocation) {
    if (!(invocation.store() instanceof TransactionStore transaction)) {
      return query.execute(invocation);
    }
    transaction.lockReadsOf(tables);
    Result.Rows result =
        (Result.Rows)
            query.execute(invocation.on(transaction, invocation.consistency().atLeastQuorum()));
    MemoryAccount memory =
        new MemoryAccount(invocation.memory().forQuery(invocation.settings().maxQueryMemory()));
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (Cursor found = result.cursor()) {
      for (@Nullable Object[] row = found.next(); row != null; row = found.next()) {
        memory.reserveRow(row);
        rows.add(row);
      }
    } catch (RuntimeException | Error e) {
      memory.close();
      throw e;
    }
    return result.withCursor(Cursor.of(rows).onEnd(memory::close));
  }
}

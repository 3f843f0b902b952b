package io.ringsql.adapter.plan.write;

import io.ringsql.adapter.parse.statement.BatchSyntax;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Plans a batch. Its rules are Cassandra's, so that a batch which one store takes, all take. */
record BatchPlanner(WritePlanner writes, BatchSyntax batch) {
  /** What the plan of one write depends on. */
  private record Form(List<String> words, List<@Nullable RelDataType> argumentTypes) {}

  WritePlan plan() {
    checkUsing();
    List<Table> tables =
        batch.entries().stream().map(entry -> writes.writable(entry.write().table())).toList();
    checkCounters(tables);
    if (writes.queries().writesStrictly() && !tables.stream().allMatch(Table::hasCounters)) {
      throw SqlState.UNSUPPORTED.error(
          "The statements of BEGIN BATCH overwrite and make rows, which writes=strict forbids."
              + " Run them in a transaction, or SET writes = upsert");
    }
    List<WritePlan.BatchEntry> entries = new ArrayList<>();
    QueryPlanner queries = writes.queries();
    Map<Form, WritePlan.EntryPlan> plans = new HashMap<>();
    for (BatchSyntax.Entry entry : batch.entries()) {
      Table table = tables.get(entries.size());
      WritePlan.EntryPlan plan =
          plans.computeIfAbsent(
              new Form(
                  entry.words(),
                  queries.argumentTypes(entry.firstArgument(), entry.argumentCount())),
              form -> queries.withArguments(form.argumentTypes(), () -> plan(entry, table)));
      entries.add(new WritePlan.BatchEntry(plan, entry.firstArgument(), entry.argumentCount()));
    }
    if (plans.values().stream().anyMatch(plan -> plan.condition() != null)) {
      checkConditional(tables);
    }
    return new WritePlan.Batch(UsingValues.of(batch.using()), entries);
  }

  private WritePlan.EntryPlan plan(BatchSyntax.Entry entry, Table table) {
    WritePlan write;
    WritePlan.Precondition condition;
    if (entry.write() instanceof SqlStatement.Insert insert) {
      if (insert.onConflict() != null) {
        throw SqlState.INVALID_STATEMENT.error(
            "In a batch, INSERT takes IF NOT EXISTS, but no ON CONFLICT");
      }
      WritePlan.Insert plain = writes.plainInsert(insert);
      if (!insert.ifNotExists()) {
        RowIntegrity.refuseLooking(
            writes.numbersKey(insert, plain)
                ? new WritePlan.ExistingRow.Fail()
                : RowIntegrity.ofUpsert(plain.omitted(), plain.defaulted()),
            plain.omitted(),
            "In a batch");
        RowIntegrity.checkExpiringUpsert(plain, insert.using());
      }
      write = plain;
      condition = insert.ifNotExists() ? new WritePlan.Precondition.Existence(false) : null;
      if (write instanceof WritePlan.QueryInsert) {
        throw SqlState.INVALID_STATEMENT.error(
            "In a batch, INSERT takes VALUES. Run the query first, and insert its rows");
      }
    } else {
      SqlStatement.RowChange change = (SqlStatement.RowChange) entry.write();
      if (change.from() != null) {
        throw SqlState.INVALID_STATEMENT.error(
            "In a batch, UPDATE and DELETE name no other tables");
      }
      RowIntegrity.checkUsing(table, null, batch.using());
      ChangePlanner planner = new ChangePlanner(writes.queries(), change, table);
      write = plan(change, planner, table);
      condition = planner.conditionInBatch();
    }
    return new WritePlan.EntryPlan(write, condition);
  }

  private WritePlan plan(SqlStatement.RowChange change, ChangePlanner planner, Table table) {
    if (change instanceof SqlStatement.Delete delete) {
      WritePlanner.refuseTtl(delete);
      return delete.targets().isEmpty()
          ? planner.deleteInBatch()
          : planner.updateInBatch(SetClauseReader.read(writes.queries(), delete, table));
    }
    return planner.updateInBatch(
        SetClauseReader.read(writes.queries(), (SqlStatement.Update) change, table, true));
  }

  private void checkUsing() {
    if (batch.using().ttl() != null) {
      throw SqlState.INVALID_STATEMENT.error(
          "A batch has no TTL of its own. Write USING TTL in each of its statements");
    }
    if (batch.using().timestamp() != null
        && batch.entries().stream().anyMatch(entry -> entry.write().using().timestamp() != null)) {
      throw SqlState.INVALID_STATEMENT.error(
          "Write USING TIMESTAMP on the batch or on its statements, but not on both");
    }
  }

  private void checkCounters(List<Table> tables) {
    boolean hasCounters = tables.stream().anyMatch(Table::hasCounters);
    if ((hasCounters || batch.kind() == BatchSyntax.Kind.COUNTER)
        && !tables.stream().allMatch(Table::hasCounters)) {
      throw SqlState.INVALID_STATEMENT.error(
          "A batch cannot mix counters with other writes."
              + " Put the counters in a BEGIN COUNTER BATCH, and the rest in a BEGIN BATCH");
    }
    if (hasCounters && batch.kind() == BatchSyntax.Kind.LOGGED) {
      throw SqlState.INVALID_STATEMENT.error("For counters, write BEGIN COUNTER BATCH");
    }
    if (hasCounters && batch.using().timestamp() != null) {
      throw SqlState.INVALID_STATEMENT.error("A batch of counters takes no USING TIMESTAMP");
    }
  }

  private void checkConditional(List<Table> tables) {
    WritePlanner.refuseTimestamp(batch.using());
    batch.entries().forEach(entry -> WritePlanner.refuseTimestamp(entry.write().using()));
    if (tables.get(0).hasCounters()) {
      throw SqlState.INVALID_STATEMENT.error("A batch of counters takes no IF");
    }
    if (tables.stream().distinct().count() > 1) {
      throw SqlState.INVALID_STATEMENT.error(
          "A batch with IF must keep to one partition of one table. Split it by table");
    }
  }
}

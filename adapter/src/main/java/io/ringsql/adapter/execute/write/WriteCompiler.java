package io.ringsql.adapter.execute.write;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.write.batch.BatchCommand;
import io.ringsql.adapter.execute.write.batch.BatchCondition;
import io.ringsql.adapter.execute.write.batch.BatchMember;
import io.ringsql.adapter.execute.write.batch.SliceDelete;
import io.ringsql.adapter.execute.write.change.BlindUpdate;
import io.ringsql.adapter.execute.write.change.CellChanges;
import io.ringsql.adapter.execute.write.change.ConditionalChange;
import io.ringsql.adapter.execute.write.change.CreatingUpdate;
import io.ringsql.adapter.execute.write.change.DeleteRows;
import io.ringsql.adapter.execute.write.change.RowEdit;
import io.ringsql.adapter.execute.write.change.UpdateRows;
import io.ringsql.adapter.execute.write.command.NamedKeys;
import io.ringsql.adapter.execute.write.command.ReturningQuery;
import io.ringsql.adapter.execute.write.command.WriteCommand;
import io.ringsql.adapter.execute.write.insert.ConditionalInsert;
import io.ringsql.adapter.execute.write.insert.InsertQuery;
import io.ringsql.adapter.execute.write.insert.InsertValues;
import io.ringsql.adapter.execute.write.insert.Insertion;
import io.ringsql.adapter.execute.write.insert.ReturningInsert;
import io.ringsql.adapter.execute.write.insert.RowDefaults;
import io.ringsql.adapter.execute.write.insert.RowMerge;
import io.ringsql.adapter.plan.write.WritePlan;
import org.jspecify.annotations.Nullable;

/** Turns a write's plan into the command that runs it. */
public final class WriteCompiler {
  private WriteCompiler() {}

  public static Command compile(WritePlan plan) {
    if (plan instanceof WritePlan.ConditionalInsert insert) {
      ReturningQuery returning = returning(insert.returning());
      RowMerge merge =
          insert.existing() instanceof WritePlan.ExistingRow.Merge update
              ? new RowMerge(
                  update,
                  new UpdateRows(
                      update.update(),
                      QueryPlan.compile(update.update().found().query()),
                      returning))
              : null;
      return new ConditionalInsert(
          insertion(insert.insert()), insert.existing(), merge, insert.strict(), returning);
    } else if (plan instanceof WritePlan.ReturningInsert insert) {
      return new ReturningInsert(
          insertion(insert.insert()), requireNonNull(returning(insert.returning())));
    } else if (plan instanceof WritePlan.Batch batch) {
      return new BatchCommand(
          batch.using(), batch.entries().stream().map(WriteCompiler::entry).toList());
    } else if (plan instanceof WritePlan.BlindUpdate update) {
      return blind(update);
    } else if (plan instanceof WritePlan.CreatingUpdate update) {
      BlindUpdate write = blind(update.write());
      return new CreatingUpdate(
          write,
          update.condition() == null ? null : condition(update.condition(), write),
          compile(update.ofExistingRows()));
    } else if (plan instanceof WritePlan.Update update) {
      return rechecked(
          update.set().deletes() ? "Conditionally delete cells from" : "Conditionally update",
          new UpdateRows(
              update,
              QueryPlan.compile(update.found().query()),
              returning(update.found().returning())),
          update.recheck());
    } else if (plan instanceof WritePlan.Delete delete) {
      WritePlan.Found found = delete.found();
      RowEdit edit =
          new DeleteRows(
              delete,
              QueryPlan.compile(found.query()),
              QueryPlan.compileIfAny(delete.oneRow()),
              returning(found.returning()));
      return rechecked("Conditionally delete from", edit, delete.recheck());
    }
    return insertion(plan);
  }

  private static BlindUpdate blind(WritePlan.BlindUpdate update) {
    return new BlindUpdate(
        new CellChanges(update.set(), update.cells()),
        update.using(),
        keys(update.keys()),
        QueryPlan.compileIfAny(update.computed()));
  }

  private static NamedKeys keys(WritePlan.Keys keys) {
    return new NamedKeys(QueryPlan.compile(keys.query()), keys.arguments());
  }

  private static BatchCommand.Entry entry(WritePlan.BatchEntry entry) {
    WritePlan.EntryPlan plan = entry.plan();
    BatchMember write;
    if (plan.write() instanceof WritePlan.SliceDelete delete) {
      write = new SliceDelete(delete.table(), delete.using(), keys(delete.keys()));
    } else if (plan.write() instanceof WritePlan.BlindUpdate update) {
      write = blind(update);
    } else {
      write = (InsertValues) insertion(plan.write());
    }
    BatchCondition condition = plan.condition() == null ? null : condition(plan.condition(), write);
    return new BatchCommand.Entry(write, condition, entry.firstArgument(), entry.argumentCount());
  }

  private static BatchCondition condition(WritePlan.Precondition plan, BatchMember write) {
    if (plan instanceof WritePlan.Precondition.Values values) {
      return new BatchCondition.Values(values, QueryPlan.compile(values.test()));
    }
    boolean ofStatics = write instanceof WriteCommand cells && cells.layout.isAllStatic();
    return new BatchCondition.Existence(
        ((WritePlan.Precondition.Existence) plan).exists(), ofStatics);
  }

  private static Insertion insertion(WritePlan plan) {
    if (plan instanceof WritePlan.ValuesInsert values) {
      return new InsertValues(
          values.layout(),
          RowDefaults.compile(values.omitted()),
          values.using(),
          values.cells(),
          QueryPlan.compileIfAny(values.computed()));
    }
    WritePlan.QueryInsert insert = (WritePlan.QueryInsert) plan;
    return new InsertQuery(
        insert.layout(),
        RowDefaults.compile(insert.omitted()),
        insert.using(),
        QueryPlan.compileReplannable(insert.query()),
        insert.guard());
  }

  private static @Nullable ReturningQuery returning(WritePlan.@Nullable Returning plan) {
    return plan == null ? null : new ReturningQuery(plan, QueryPlan.compile(plan.query()));
  }

  private static Command rechecked(String verb, RowEdit edit, WritePlan.@Nullable Recheck recheck) {
    if (recheck == null) {
      return edit;
    }
    QueryPlan oneRow = QueryPlan.compile(recheck.oneRow());
    QueryPlan laterRow =
        recheck.laterRow().equals(recheck.oneRow())
            ? oneRow
            : QueryPlan.compile(recheck.laterRow());
    return new ConditionalChange(verb, edit, new ConditionalChange.Rereads(oneRow, laterRow));
  }
}

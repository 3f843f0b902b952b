package io.ringsql.adapter.execute.write;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.write.WritePlan;
import org.jspecify.annotations.Nullable;

/** Turns a write's plan into the command that runs it. */
public final class WriteCompiler {
  private WriteCompiler() {}

  public static Command compile(WritePlan plan) {
    if (plan instanceof WritePlan.IfNotExists conditional) {
      return new ConditionalInsert(insertion(conditional.insert()));
    } else if (plan instanceof WritePlan.CounterChange change) {
      return new CounterUpdate(
          change.layout(),
          QueryPlan.compile(change.keys()),
          change.amounts(),
          optional(change.computed()));
    } else if (plan instanceof WritePlan.Update update) {
      WritePlan.Found found = update.found();
      UpdateRows.Assignments set =
          new UpdateRows.Assignments(update.cells(), found.stamps(), update.staticsVaryByRow());
      RowEdit edit =
          new UpdateRows(
              found.layout(), found.using(), set, finder(found), update.recheck() != null);
      return rechecked("Conditionally update", edit, update.recheck());
    } else if (plan instanceof WritePlan.Delete delete) {
      WritePlan.Found found = delete.found();
      RowEdit edit =
          new DeleteRows(
              found.layout(),
              found.using(),
              found.stamps(),
              finder(found),
              optional(delete.oneRow()),
              delete.recheck() != null);
      return rechecked("Conditionally delete from", edit, delete.recheck());
    }
    return insertion(plan);
  }

  private static Insertion insertion(WritePlan plan) {
    if (plan instanceof WritePlan.ValuesInsert values) {
      return new InsertValues(
          values.layout(), values.using(), values.cells(), optional(values.computed()));
    }
    WritePlan.QueryInsert insert = (WritePlan.QueryInsert) plan;
    return new InsertQuery(insert.layout(), insert.using(), QueryPlan.compile(insert.query()));
  }

  private static RowEdit.Finder finder(WritePlan.Found found) {
    return new RowEdit.Finder(QueryPlan.compile(found.query()), found.asksCollectionTime());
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
    return new ConditionalChange(
        verb, edit, new ConditionalChange.Rereads(oneRow, laterRow, recheck.compared()));
  }

  private static @Nullable QueryPlan optional(@Nullable PlannedQuery query) {
    return query == null ? null : QueryPlan.compile(query);
  }
}

package io.ringsql.adapter.write;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.adapter.statement.Using;
import io.ringsql.storage.schema.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or DELETE that depends on stored values. It finds the keys of the rows that match. Then
 * it reads each row, works out the change, and writes that if the values that it used still stand.
 */
final class ConditionalChange extends WriteCommand {
  /** Gives the writes for a row of the query. */
  interface Edit {
    List<RowWrite> writes(@Nullable Object[] row, Invocation invocation);
  }

  /**
   * Reads one row again, if it still matches. Its key's values follow the statement's arguments.
   *
   * @param compared the columns whose values end the row
   * @param stamps how many write times come before those
   */
  record Reread(QueryPlan query, List<Column> compared, int stamps) {}

  private final QueryPlan keys;
  private final Reread reread;
  private final Edit edit;
  private final Signature signature;

  ConditionalChange(
      String verb,
      RowLayout layout,
      QueryPlan keys,
      Reread reread,
      Edit edit,
      Signature signature) {
    super(verb, layout, Using.NOTHING, keys);
    this.keys = keys;
    this.reread = reread;
    this.edit = edit;
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public Result execute(Invocation caller) {
    Invocation invocation = caller.forAllRows().atLeastQuorum();
    // All keys come first, or a row whose indexed value changes could be met again.
    Cursor found =
        Spool.of(new QueryRun(keys, invocation, true).open(), typesOf(table().primaryKey()));
    CompareAndSet writer = new CompareAndSet(table(), invocation);
    long count = writer.forEach(found, layout, key -> change(key, invocation, writer));
    return new Result.Count(count, invocation.warnings());
  }

  /** An attempt fails only because another has succeeded, so this makes progress as a whole. */
  private boolean change(@Nullable Object[] key, Invocation invocation, CompareAndSet writer) {
    while (true) {
      @Nullable Object[] row;
      try (Cursor rows = new QueryRun(reread.query(), invocation.followedBy(key), true).open()) {
        row = rows.next();
      }
      if (row == null) {
        return false;
      }
      int firstValue = row.length - reread.compared().size();
      Map<Column, @Nullable Object> expected = new LinkedHashMap<>();
      for (Column column : reread.compared()) {
        expected.put(column, row[firstValue + expected.size()]);
      }
      long seen = Long.MIN_VALUE;
      for (int i = firstValue - reread.stamps(); i < firstValue; i++) {
        seen = row[i] instanceof Long stamp ? Math.max(seen, stamp) : seen;
      }
      if (writer.attempt(edit.writes(row, invocation), layout.clustering(key), expected, seen)) {
        return true;
      }
    }
  }
}

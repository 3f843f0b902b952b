package io.ringsql.adapter.write;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.adapter.statement.Using;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or DELETE that depends on stored values. It works out the change of every row that
 * matches before it writes any, so that it never meets its own writes. Each is then written if the
 * values that it used still stand, and otherwise worked out again from the row as it now is.
 *
 * <p>A proposal is a row's edit, then the latest write time seen, then the values to compare.
 */
final class ConditionalChange extends WriteCommand {
  /**
   * Two queries with the same fields: the edit's own, then write times, then the compared values.
   *
   * @param oneRow reads a row again, if it still matches. Its key follows the statement's arguments
   * @param stamps how many write times there are
   */
  record Reads(QueryPlan allRows, QueryPlan oneRow, int stamps, List<Column> compared) {}

  private final Reads reads;
  private final RowEdit edit;
  private final Signature signature;
  private final int editWidth;
  private final List<DataType> proposalTypes;

  ConditionalChange(String verb, RowLayout layout, Reads reads, RowEdit edit, Signature signature) {
    super(verb, layout, Using.NOTHING, reads.allRows());
    this.reads = reads;
    this.edit = edit;
    this.signature = signature;
    this.editWidth = edit.editTypes().size();
    this.proposalTypes = new ArrayList<>(edit.editTypes());
    proposalTypes.add(ScalarType.BIGINT);
    proposalTypes.addAll(typesOf(reads.compared()));
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public Result execute(Invocation caller) {
    Invocation invocation = caller.forAllRows().atLeastQuorum();
    Cursor proposals = Spool.of(proposals(reads.allRows(), invocation), proposalTypes);
    CompareAndSet writer = new CompareAndSet(table(), invocation);
    long count =
        writer.forEach(
            proposals, layout, (proposal, waited) -> change(proposal, waited, invocation, writer));
    return new Result.Count(count, invocation.warnings());
  }

  /** An attempt fails only because another has succeeded, so this makes progress as a whole. */
  private boolean change(
      @Nullable Object[] first, boolean waited, Invocation invocation, CompareAndSet writer) {
    // After another thread's turn, a read is cheaper than an attempt that is likely to fail. But a
    // subquery of this table would then see this statement's own writes.
    boolean skipFirst = waited && reads.allRows().readsOf(table()) == 1;
    if (!skipFirst && attempt(first, writer)) {
      return true;
    }
    Invocation withKey = invocation.followedBy(Arrays.copyOf(first, table().primaryKey().size()));
    while (true) {
      @Nullable Object[] proposal;
      try (Cursor again = proposals(reads.oneRow(), withKey)) {
        proposal = again.next();
      }
      if (proposal == null || attempt(proposal, writer)) {
        return proposal != null;
      }
    }
  }

  private boolean attempt(@Nullable Object[] proposal, CompareAndSet writer) {
    Map<Column, @Nullable Object> expected = new LinkedHashMap<>();
    for (Column column : reads.compared()) {
      expected.put(column, proposal[editWidth + 1 + expected.size()]);
    }
    long seen = (Long) requireNonNull(proposal[editWidth]);
    return writer.attempt(edit.writes(proposal, 0), layout.clustering(proposal), expected, seen);
  }

  private Cursor proposals(QueryPlan query, Invocation invocation) {
    UnaryOperator<@Nullable Object[]> editor = edit.editor(invocation);
    return RowStream.converted(
        new QueryRun(query, invocation, true).open(), row -> proposal(row, editor.apply(row)));
  }

  private @Nullable Object[] proposal(@Nullable Object[] row, @Nullable Object[] edited) {
    int comparedCount = reads.compared().size();
    int firstCompared = row.length - comparedCount;
    long seen = Long.MIN_VALUE;
    for (int i = firstCompared - reads.stamps(); i < firstCompared; i++) {
      seen = row[i] instanceof Long stamp ? Math.max(seen, stamp) : seen;
    }
    @Nullable Object[] proposal = Arrays.copyOf(edited, proposalTypes.size());
    proposal[editWidth] = seen;
    System.arraycopy(row, firstCompared, proposal, editWidth + 1, comparedCount);
    return proposal;
  }
}

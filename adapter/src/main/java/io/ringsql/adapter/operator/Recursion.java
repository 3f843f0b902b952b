package io.ringsql.adapter.operator;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.buffer.BufferingOperator;
import io.ringsql.adapter.buffer.KeySet;
import io.ringsql.adapter.buffer.MemoryAccount;
import io.ringsql.adapter.buffer.RowKey;
import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.adapter.runtime.Execution;
import io.ringsql.adapter.runtime.Operator;
import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/**
 * WITH RECURSIVE. Each round runs the step over the rows that the round before it returned, until
 * one returns none. Rows are made on demand, so a LIMIT ends a recursion that would not end.
 *
 * @param asTable converts result rows to the column types that the step reads
 */
record Recursion(
    List<String> name,
    Operator seed,
    Operator step,
    UnaryOperator<Operator> asTable,
    boolean keepsDuplicates)
    implements BufferingOperator {

  static Operator compile(RepeatUnion union, OperatorCompiler compiler) {
    RelOptTable table = requireNonNull(union.getTransientTable());
    RelDataType resultType = union.getRowType();
    checkTypes(table, resultType);
    return new Recursion(
        table.getQualifiedName(),
        compiler.compileAs(union.getSeedRel(), resultType),
        compiler.compileAs(union.getIterativeRel(), resultType),
        compiler.conversion(resultType, table.getRowType(), union.getCluster().getRexBuilder()),
        union.all);
  }

  /** The step reads its own rows, so the types that it reads must not round them. */
  private static void checkTypes(RelOptTable table, RelDataType resultType) {
    for (RelDataTypeField field : table.getRowType().getFieldList()) {
      RelDataType read = field.getType();
      RelDataType made = resultType.getFieldList().get(field.getIndex()).getType();
      Domain readDomain = Domain.of(read);
      Domain madeDomain = Domain.of(made);
      if (readDomain != madeDomain && !(readDomain.isInteger() && madeDomain.isInteger())) {
        throw SqlState.TYPE_MISMATCH.error(
            "Column %s of the recursive query %s starts as %s but becomes %s. Cast its first value",
            field.getName(),
            table.getQualifiedName().get(0),
            read.getSqlTypeName(),
            made.getSqlTypeName());
      }
    }
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    return new Rounds(execution, new KeySet(memory));
  }

  private final class Rounds implements Cursor {
    private final Execution execution;
    private final WorkingTables tables;
    private final KeySet seen;
    private MemoryAccount readMemory;
    private MemoryAccount madeMemory;
    private List<@Nullable Object[]> made = new ArrayList<>();
    private Cursor round;

    /** The rows of the round before, or null while the seed is read. */
    private @Nullable Operator table;

    Rounds(Execution execution, KeySet seen) {
      this.execution = execution;
      this.tables = WorkingTables.of(execution);
      this.seen = seen;
      this.readMemory = new MemoryAccount(execution.memory());
      this.madeMemory = new MemoryAccount(execution.memory());
      this.round = seed.open(execution);
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (true) {
        execution.cancellation().check();
        @Nullable Object[] row =
            table == null
                ? round.next()
                : tables.<@Nullable Object @Nullable []>with(name, table, round::next);
        if (row == null) {
          if (made.isEmpty()) {
            return null;
          }
          startRound();
        } else if (keepsDuplicates || seen.add(RowKey.ofRow(row))) {
          madeMemory.reserveRow(row);
          made.add(row);
          return row;
        }
      }
    }

    private void startRound() {
      round.close();
      readMemory.releaseAll();
      readMemory = madeMemory;
      madeMemory = new MemoryAccount(execution.memory());
      List<@Nullable Object[]> read = made;
      made = new ArrayList<>();
      table = asTable.apply(unused -> Cursor.of(read));
      round = tables.with(name, table, () -> step.open(execution));
    }

    @Override
    public void close() {
      readMemory.releaseAll();
      madeMemory.releaseAll();
      round.close();
    }
  }
}

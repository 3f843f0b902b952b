package io.ringsql.adapter.plan.rule;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.algebra.Branches;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.TimeStep;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds the stored columns for which a condition lists the values that they can have. */
final class KeyListing {
  private final ImmutableBitSet fields;
  private final IntFunction<List<Origin>> origins;
  private final RexBuilder rexBuilder;

  /** Whether it is enough that some arguments would make the condition a list. */
  private final boolean optimistic;

  /** Any field outside {@code fields} counts as a known value. */
  private KeyListing(
      RelNode owner,
      ImmutableBitSet fields,
      IntFunction<List<Origin>> origins,
      boolean optimistic) {
    this.rexBuilder = owner.getCluster().getRexBuilder();
    this.fields = fields;
    this.origins = origins;
    this.optimistic = optimistic;
  }

  /** Looks at a condition in which the fields of {@code input} start at {@code offset}. */
  static Set<Origin> in(RexNode condition, RelNode input, int offset) {
    return over(input, offset, false).listed(condition);
  }

  /** Like {@link #in}, with the columns that only some arguments list, as in {@code k LIKE ?}. */
  static Set<Origin> perhapsIn(RexNode condition, RelNode input) {
    return over(input, 0, true).listed(condition);
  }

  /** Looks at the conditions that a read has already. */
  static Set<Origin> own(TableRead read) {
    return own(read, false);
  }

  /** Like {@link #own}, with the columns that only some arguments list. */
  static Set<Origin> perhapsOwn(TableRead read) {
    Set<Origin> listed = own(read, true);
    for (TableColumn key : read.table().partitionKey()) {
      if (hasCountableRange(read, key)) {
        listed.add(new Origin(read, key));
      }
    }
    return listed;
  }

  private static KeyListing over(RelNode input, int offset, boolean optimistic) {
    ImmutableBitSet fields =
        ImmutableBitSet.range(offset, offset + input.getRowType().getFieldCount());
    return new KeyListing(input, fields, field -> Origin.of(input, field - offset), optimistic);
  }

  private static Set<Origin> own(TableRead read, boolean optimistic) {
    List<TableColumn> columns = read.table().columns();
    KeyListing listing =
        new KeyListing(
            read,
            ImmutableBitSet.range(columns.size()),
            i -> List.of(new Origin(read, columns.get(i))),
            optimistic);
    Set<Origin> listed = new HashSet<>();
    read.conjuncts().forEach(conjunct -> listed.addAll(listing.listed(conjunct)));
    return listed;
  }

  /** Says whether a read bounds whole numbers or dates at both ends, as it does time buckets. */
  private static boolean hasCountableRange(TableRead read, TableColumn column) {
    int field = read.table().columns().indexOf(column);
    Set<SqlKind> bounds = EnumSet.noneOf(SqlKind.class);
    for (RexNode conjunct : read.conjuncts()) {
      if (conjunct instanceof RexCall call && call.isA(SqlKind.ORDER_COMPARISON)) {
        RexNode first = call.getOperands().get(0);
        RexNode second = call.getOperands().get(1);
        if (compares(first, field, second)) {
          bounds.add(call.getKind());
        } else if (compares(second, field, first)) {
          bounds.add(call.getKind().reverse());
        }
      }
    }
    return (Widening.INTEGERS.contains(column.type()) || column.type() == ScalarType.DATE)
        && (bounds.contains(SqlKind.GREATER_THAN) || bounds.contains(SqlKind.GREATER_THAN_OR_EQUAL))
        && (bounds.contains(SqlKind.LESS_THAN) || bounds.contains(SqlKind.LESS_THAN_OR_EQUAL));
  }

  private static boolean compares(RexNode column, int field, RexNode value) {
    return TimeStep.strip(column) instanceof RexInputRef reference
        && reference.getIndex() == field
        && Dependence.of(value) == Dependence.NOTHING;
  }

  private Set<Origin> listed(RexNode condition) {
    Set<Origin> listed = new HashSet<>();
    if (!(condition instanceof RexCall call)) {
      return listed;
    }
    List<RexNode> operands = call.getOperands();
    Branches branches = usesFields(call) ? Branches.of(call, rexBuilder) : null;
    if (branches != null) {
      listed.addAll(
          optimistic
              ? byAny(Iterables.concat(branches.tests(), branches.results()))
              : byAll(branches.results()));
    }
    if (call.isA(SqlKind.AND) || LookupKeys.of(call) != null) {
      listed.addAll(byAny(operands));
    } else if (call.isA(SqlKind.OR)) {
      listed.addAll(
          byAll(optimistic ? operands.stream().filter(this::usesFields).toList() : operands));
    } else if (call.op.equals(SqlStdOperatorTable.LIKE) && optimistic) {
      add(operands.get(0), operands.get(1), listed);
    } else if (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
      add(operands.get(0), operands.get(1), listed);
      add(operands.get(1), operands.get(0), listed);
    } else if (call.op.equals(RingOperators.IN_LIST) || call.op.equals(RingOperators.IN_TUPLES)) {
      for (int i = 0; i < operands.size(); i += 2) {
        add(operands.get(i), operands.get(i + 1), listed);
      }
    }
    return listed;
  }

  private Set<Origin> byAny(Iterable<RexNode> conditions) {
    Set<Origin> listed = new HashSet<>();
    conditions.forEach(each -> listed.addAll(listed(each)));
    return listed;
  }

  private Set<Origin> byAll(List<RexNode> conditions) {
    return conditions.stream()
        .map(this::listed)
        .reduce(
            (some, others) -> {
              some.retainAll(others);
              return some;
            })
        .orElse(Set.of());
  }

  private boolean usesFields(RexNode node) {
    return RelOptUtil.InputFinder.bits(node).intersects(fields);
  }

  private void add(RexNode column, RexNode value, Set<Origin> listed) {
    if (TimeStep.strip(column) instanceof RexInputRef field
        && fields.get(field.getIndex())
        && !usesFields(value)
        && !Dependence.isVolatile(value)) {
      List<TimeStep> steps = TimeStep.chain(column);
      origins.apply(field.getIndex()).stream()
          .filter(origin -> TimeStep.lists(steps, origin.column()))
          .forEach(listed::add);
    }
  }
}

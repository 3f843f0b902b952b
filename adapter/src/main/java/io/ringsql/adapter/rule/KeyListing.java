package io.ringsql.adapter.rule;

import io.ringsql.adapter.algebra.Dependence;
import io.ringsql.adapter.algebra.LookupKeys;
import io.ringsql.adapter.algebra.Origin;
import io.ringsql.adapter.algebra.TableRead;
import io.ringsql.adapter.algebra.Widening;
import io.ringsql.adapter.expression.RingOperators;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.ScalarType;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds the stored columns for which a condition lists the values that they can have. */
final class KeyListing {
  private final ImmutableBitSet fields;
  private final IntFunction<List<Origin>> origins;

  /** Any field outside {@code fields} counts as a known value. */
  private KeyListing(ImmutableBitSet fields, IntFunction<List<Origin>> origins) {
    this.fields = fields;
    this.origins = origins;
  }

  /** Looks at a condition in which the fields of {@code input} start at {@code offset}. */
  static Set<Origin> in(RexNode condition, RelNode input, int offset) {
    int width = input.getRowType().getFieldCount();
    return new KeyListing(
            ImmutableBitSet.range(offset, offset + width),
            field -> Origin.of(input, field - offset))
        .listed(condition);
  }

  /** Looks at the conditions that a read has already. */
  static Set<Origin> own(TableRead read) {
    List<Column> columns = read.table().columns();
    KeyListing listing =
        new KeyListing(
            ImmutableBitSet.range(columns.size()), i -> List.of(new Origin(read, columns.get(i))));
    Set<Origin> listed = new HashSet<>();
    read.conjuncts().forEach(conjunct -> listed.addAll(listing.listed(conjunct)));
    return listed;
  }

  /** Says whether a read bounds whole numbers or dates at both ends, as it does time buckets. */
  static boolean hasCountableRange(TableRead read, Column column) {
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
    return Widening.strip(column) instanceof RexInputRef reference
        && reference.getIndex() == field
        && Dependence.of(value) == Dependence.NOTHING;
  }

  private Set<Origin> listed(RexNode condition) {
    Set<Origin> listed = new HashSet<>();
    if (!(condition instanceof RexCall call)) {
      return listed;
    }
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.AND) || LookupKeys.of(call) != null) {
      operands.forEach(term -> listed.addAll(listed(term)));
    } else if (call.isA(SqlKind.OR)) {
      listed.addAll(listed(operands.get(0)));
      operands.stream().skip(1).forEach(term -> listed.retainAll(listed(term)));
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

  private void add(RexNode column, RexNode value, Set<Origin> listed) {
    if (Widening.strip(column) instanceof RexInputRef field
        && fields.get(field.getIndex())
        && !RelOptUtil.InputFinder.bits(value).intersects(fields)
        && !Dependence.isVolatile(value)) {
      listed.addAll(origins.apply(field.getIndex()));
    }
  }
}

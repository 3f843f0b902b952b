package io.ringsql.adapter.rule;

import io.ringsql.adapter.algebra.Dependence;
import io.ringsql.adapter.algebra.LookupKeys;
import io.ringsql.adapter.algebra.Origin;
import io.ringsql.adapter.algebra.TableRead;
import io.ringsql.adapter.algebra.Widening;
import io.ringsql.adapter.expression.RingOperators;
import io.ringsql.storage.schema.Column;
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
import org.jspecify.annotations.Nullable;

/** Finds the stored columns for which a condition lists the values that they can have. */
final class KeyListing {
  private final ImmutableBitSet fields;
  private final IntFunction<@Nullable Origin> origins;

  /** Any field outside {@code fields} counts as a known value. */
  private KeyListing(ImmutableBitSet fields, IntFunction<@Nullable Origin> origins) {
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
            ImmutableBitSet.range(columns.size()), i -> new Origin(read, columns.get(i)));
    Set<Origin> listed = new HashSet<>();
    read.conjuncts().forEach(conjunct -> listed.addAll(listing.listed(conjunct)));
    return listed;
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
    } else if (call.op.equals(RingOperators.IN_LIST)) {
      add(operands.get(0), operands.get(1), listed);
    }
    return listed;
  }

  private void add(RexNode column, RexNode value, Set<Origin> listed) {
    if (Widening.strip(column) instanceof RexInputRef field
        && fields.get(field.getIndex())
        && !RelOptUtil.InputFinder.bits(value).intersects(fields)
        && !Dependence.isVolatile(value)) {
      Origin origin = origins.apply(field.getIndex());
      if (origin != null) {
        listed.add(origin);
      }
    }
  }
}

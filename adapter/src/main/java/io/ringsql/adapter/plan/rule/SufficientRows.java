package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.ColumnOrder;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.PartitionLimit.Sufficient;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.storage.schema.TableColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many rows of each partition are enough for an aggregate, or for a filter on ROW_NUMBER.
 * Its groups must consist of whole partitions, so that the first rows of a group are among the
 * first rows of those.
 *
 * @param rows projections, if any, over {@code read}
 */
record SufficientRows(RelNode rows, TableRead read) {
  /** Returns null unless {@code rows} has one row for each row of a read without a limit. */
  private static @Nullable SufficientRows over(RelNode rows) {
    RelNode source = rows;
    while (source instanceof Project project
        && !project.containsOver()
        && project.getProjects().stream().noneMatch(Dependence::changesSequence)) {
      source = project.getInput();
    }
    return source instanceof TableRead read
            && read.partitionLimit() == null
            && !read.table().clustering().isEmpty()
        ? new SufficientRows(rows, read)
        : null;
  }

  /** Covers DISTINCT of what a partition's rows share, and MIN and MAX of a clustering column. */
  static @Nullable Sufficient of(Aggregate aggregate) {
    SufficientRows input = over(aggregate.getInput());
    return input == null ? null : input.forAggregate(aggregate);
  }

  /** Covers DISTINCT ON too, which is such a filter. */
  static @Nullable Sufficient of(Filter filter) {
    if (!(filter.getInput() instanceof Project numbered && numbered.containsOver())
        || numbered.getProjects().stream().anyMatch(Dependence::changesSequence)) {
      return null;
    }
    SufficientRows input = over(numbered.getInput());
    if (input == null) {
      return null;
    }
    RexNode condition = RelOptUtil.pushPastProject(filter.getCondition(), numbered);
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (conjunct instanceof RexCall test && test.isA(SqlKind.BINARY_COMPARISON)) {
        int side = test.getOperands().get(0) instanceof RexOver ? 0 : 1;
        SqlKind kind = side == 0 ? test.getKind() : test.getKind().reverse();
        RexNode count = test.getOperands().get(1 - side);
        if (test.getOperands().get(side) instanceof RexOver number
            && number.isA(SqlKind.ROW_NUMBER)
            && isOnlyWindow(number, numbered)
            && Set.of(SqlKind.EQUALS, SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL).contains(kind)
            && SqlTypeUtil.isIntType(count.getType())
            && Dependence.of(count) == Dependence.NOTHING) {
          return input.forWindow(number, count, kind == SqlKind.LESS_THAN);
        }
      }
    }
    return null;
  }

  /** Any other window function would miss the rows that are not read. */
  private static boolean isOnlyWindow(RexOver number, Project project) {
    return project.getProjects().stream()
        .noneMatch(
            field ->
                Trees.contains(field, part -> part instanceof RexOver && !part.equals(number)));
  }

  private @Nullable Sufficient forWindow(RexOver number, RexNode count, boolean exclusive) {
    if (!number.getWindow().partitionKeys.stream().allMatch(this::isSharedByPartition)) {
      return null;
    }
    List<ColumnOrder> order = new ArrayList<>();
    for (RexFieldCollation key : number.getWindow().orderKeys) {
      if (!isSharedByPartition(key.left)) {
        TableColumn column = clusteringColumn(key.left);
        if (column == null) {
          return null;
        }
        boolean descending = key.getDirection().isDescending();
        NullDirection low = descending ? NullDirection.LAST : NullDirection.FIRST;
        order.add(new ColumnOrder(column, descending, key.getNullDirection() == low));
      }
    }
    return new Sufficient(count, exclusive, order, false, false);
  }

  private @Nullable Sufficient forAggregate(Aggregate aggregate) {
    List<Integer> shared = new ArrayList<>(aggregate.getGroupSet().asList());
    Set<ColumnOrder> ends = new HashSet<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      SqlKind kind = call.getAggregation().getKind();
      boolean extreme = kind == SqlKind.MIN || kind == SqlKind.MAX;
      if (call.distinctKeys != null
          || !(extreme || call.isDistinct() || kind == SqlKind.GROUPING)) {
        return null;
      }
      TableColumn column = extreme ? clusteringColumn(field(call.getArgList().get(0))) : null;
      if (column == null) {
        shared.addAll(call.getArgList());
      } else {
        // Both pass over NULL, so it must come last.
        ends.add(new ColumnOrder(column, kind == SqlKind.MAX, kind == SqlKind.MAX));
      }
      shared.addAll(call.getCollation().getKeys());
      if (call.hasFilter()) {
        shared.add(call.filterArg);
      }
    }
    if (!shared.stream().map(this::field).allMatch(this::isSharedByPartition)
        || ends.stream().map(ColumnOrder::column).distinct().count() > 1) {
      return null;
    }
    boolean bothEnds = ends.size() == 2;
    return new Sufficient(
        rows.getCluster().getRexBuilder().makeBigintLiteral(BigDecimal.ONE),
        false,
        ends.stream().filter(end -> !bothEnds || !end.descending()).toList(),
        bothEnds,
        true);
  }

  private RexNode field(int index) {
    return RexInputRef.of(index, rows.getRowType());
  }

  /** Says whether all rows of a partition give an expression the same value. */
  private boolean isSharedByPartition(RexNode value) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(value);
    boolean repeatable = Lookups.canCarry(value);
    for (RelNode node = rows; node instanceof Project project; node = project.getInput()) {
      List<RexNode> used = fields.asList().stream().map(project.getProjects()::get).toList();
      repeatable &= used.stream().allMatch(Lookups::canCarry);
      fields = RelOptUtil.InputFinder.bits(used, null);
    }
    return repeatable && fields.asList().stream().allMatch(this::readsSharedValue);
  }

  private boolean readsSharedValue(int field) {
    TableColumn column = read.selectors().get(field).column();
    return column.isStatic()
        || (column.role() == TableColumn.Role.PARTITION_KEY && read.columnAt(field) != null);
  }

  private @Nullable TableColumn clusteringColumn(RexNode value) {
    RexNode below = value;
    for (RelNode node = rows;
        node instanceof Project project && below instanceof RexInputRef field;
        node = project.getInput()) {
      below = project.getProjects().get(field.getIndex());
    }
    TableColumn column =
        below instanceof RexInputRef field ? read.columnAt(field.getIndex()) : null;
    return column != null && column.role() == TableColumn.Role.CLUSTERING ? column : null;
  }
}

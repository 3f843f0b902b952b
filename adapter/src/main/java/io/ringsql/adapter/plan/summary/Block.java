package io.ringsql.adapter.plan.summary;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The top of a plan as one SELECT: joins, then conditions, then groups, then outputs. Whatever does
 * not fit that form is an input. Views and subqueries in FROM leave no trace, so two plans that
 * compute the same have much the same block.
 *
 * @param conditions over the fields of all inputs, side by side
 * @param outputs over those fields too, or else over the grouping's keys and measures
 */
public record Block(
    List<Block.Input> inputs,
    List<RexNode> conditions,
    @Nullable Grouping grouping,
    List<RexNode> outputs) {
  /** A chain of projections can double an expression at each step. */
  private static final int MAX_TERMS = 10_000;

  /**
   * One item of FROM. A table shows all its columns.
   *
   * @param outerConditions null unless it is the right side of a LEFT JOIN
   */
  public record Input(RelNode rel, int offset, @Nullable List<RexNode> outerConditions) {
    public ImmutableBitSet fields() {
      return ImmutableBitSet.range(offset, offset + rel.getRowType().getFieldCount());
    }

    private Input shifted(int by) {
      return new Input(
          rel, offset + by, outerConditions == null ? null : shift(outerConditions, by));
    }
  }

  /**
   * GROUP BY.
   *
   * @param sets each a set of places in {@code keys}
   * @param having over the keys, and then the measures
   */
  public record Grouping(
      List<RexNode> keys,
      List<ImmutableBitSet> sets,
      List<Measure> measures,
      List<RexNode> having) {
    boolean isSimple() {
      return sets.equals(List.of(ImmutableBitSet.range(keys.size())));
    }
  }

  public static Block of(RelNode rel) {
    PlanningThread.checkpoint();
    Block block = null;
    if (rel instanceof Aggregate aggregate) {
      block = ungrouped(aggregate.getInput()).groupedBy(aggregate);
    } else if (rel instanceof Project project && canMove(project)) {
      block = of(project.getInput()).projected(project.getProjects());
    } else if (rel instanceof Filter filter && canMove(filter)) {
      block = of(filter.getInput()).filtered(filter.getCondition());
    } else if (rel instanceof LogicalJoin join && canMove(join)) {
      block = joined(join);
    }
    return block == null || block.terms() > MAX_TERMS ? reading(rel) : block;
  }

  /** As {@link #of}, for a plan whose rows are stored and so lose their order. */
  static Block ofStored(RelNode rel) {
    if (rel instanceof Project project && project.getInput() instanceof Sort && canMove(project)) {
      return ofStored(project.getInput()).projected(project.getProjects());
    }
    return rel instanceof Sort sort && sort.fetch == null && sort.offset == null
        ? ofStored(sort.getInput())
        : of(rel);
  }

  /** Returns a node's inputs and subqueries in which a repeated row changes nothing. */
  public static List<RelNode> setsUnder(RelNode rel) {
    if (rel instanceof SetOp operation) {
      return operation.all ? List.of() : operation.getInputs();
    }
    return Trees.subqueries(rel).stream()
        .filter(each -> each.isA(SqlKind.IN) || each.isA(SqlKind.SOME))
        .map(each -> each.rel)
        .toList();
  }

  /** Returns a plan that gives each of another's rows once. */
  public static RelNode distinct(RelNode rel) {
    return LogicalAggregate.create(
        rel, List.of(), ImmutableBitSet.range(rel.getRowType().getFieldCount()), null, List.of());
  }

  /** Returns how many fields the inputs have together. */
  int width() {
    return Iterables.getLast(inputs).fields().length();
  }

  private static Block reading(RelNode rel) {
    RexBuilder builder = rel.getCluster().getRexBuilder();
    if (rel instanceof TableRead read
        && read.selectors().stream().allMatch(each -> each.kind() == Selector.Aspect.VALUE)) {
      List<TableColumn> columns = read.table().columns();
      TableRead whole = read.withSelectors(columns.stream().map(Selector::value).toList());
      return new Block(
          List.of(new Input(whole, 0, null)),
          List.of(),
          null,
          read.selectors().stream()
              .<RexNode>map(each -> builder.makeInputRef(whole, columns.indexOf(each.column())))
              .toList());
    }
    return new Block(
        List.of(new Input(rel, 0, null)),
        List.of(),
        null,
        List.copyOf(builder.identityProjects(rel.getRowType())));
  }

  private static Block ungrouped(RelNode rel) {
    Block block = of(rel);
    return block.grouping == null ? block : reading(rel);
  }

  /** Says whether a node's expressions mean the same wherever, and however often, they stand. */
  private static boolean canMove(RelNode rel) {
    return rel.getVariablesSet().isEmpty()
        && !(rel instanceof Project project && project.containsOver())
        && !Repeatability.isRandom(rel)
        && Trees.subqueries(rel).stream()
            .allMatch(each -> RelOptUtil.getVariablesUsed(each.rel).isEmpty());
  }

  private Block projected(List<RexNode> expressions) {
    return new Block(inputs, conditions, grouping, inlined(expressions));
  }

  private Block filtered(RexNode condition) {
    List<RexNode> added = inlined(RelOptUtil.conjunctions(condition));
    if (grouping == null) {
      return new Block(inputs, concat(conditions, added), null, outputs);
    }
    return new Block(
        inputs,
        conditions,
        new Grouping(
            grouping.keys, grouping.sets, grouping.measures, concat(grouping.having, added)),
        outputs);
  }

  private @Nullable Block groupedBy(Aggregate aggregate) {
    if (aggregate.getAggCallList().stream()
        .anyMatch(call -> call.distinctKeys != null || !call.rexList.isEmpty())) {
      return null;
    }
    List<Integer> keys = aggregate.getGroupSet().asList();
    return new Block(
        inputs,
        conditions,
        new Grouping(
            keys.stream().map(outputs::get).toList(),
            aggregate.getGroupSets().stream()
                .map(set -> ImmutableBitSet.of(set.asList().stream().map(keys::indexOf).toList()))
                .toList(),
            aggregate.getAggCallList().stream().map(call -> Measure.of(call, outputs)).toList(),
            List.of()),
        List.copyOf(
            aggregate.getCluster().getRexBuilder().identityProjects(aggregate.getRowType())));
  }

  private static @Nullable Block joined(Join join) {
    JoinRelType type = join.getJoinType();
    if (type != JoinRelType.INNER && type != JoinRelType.LEFT && type != JoinRelType.RIGHT) {
      return null;
    }
    boolean swaps = type == JoinRelType.RIGHT;
    Block first = ungrouped(swaps ? join.getRight() : join.getLeft());
    RelNode other = swaps ? join.getLeft() : join.getRight();
    Block second = ungrouped(other);
    // An expression below an outer join gives NULL for a missing row, and above it might not.
    if (type.isOuterJoin()
        && (second.inputs.size() > 1
            || !second.outputs.stream().allMatch(RexInputRef.class::isInstance))) {
      second = reading(other);
    }
    int offset = first.width();
    List<RexNode> secondOutputs = shift(second.outputs, offset);
    List<RexNode> outputs =
        swaps ? concat(secondOutputs, first.outputs) : concat(first.outputs, secondOutputs);
    List<RexNode> added =
        concat(
            shift(second.conditions, offset),
            inlined(RelOptUtil.conjunctions(join.getCondition()), outputs));
    if (type.isOuterJoin()) {
      Input padded = new Input(second.inputs.get(0).rel, offset, added);
      return new Block(concat(first.inputs, List.of(padded)), first.conditions, null, outputs);
    }
    return new Block(
        concat(first.inputs, second.inputs.stream().map(each -> each.shifted(offset)).toList()),
        concat(first.conditions, added),
        null,
        outputs);
  }

  private long terms() {
    return concat(conditions, outputs).stream().mapToLong(RexNode::nodeCount).sum();
  }

  private List<RexNode> inlined(List<RexNode> expressions) {
    return inlined(expressions, outputs);
  }

  private static List<RexNode> inlined(List<RexNode> expressions, List<RexNode> fields) {
    return expressions.stream()
        .map(each -> Trees.replaceFields(each, field -> fields.get(field.getIndex())))
        .toList();
  }

  private static List<RexNode> shift(List<RexNode> expressions, int by) {
    return expressions.stream().map(each -> Trees.moveFields(each, field -> field + by)).toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

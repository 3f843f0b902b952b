package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.adapter.analyze.algebra.SizedJoin;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A part of a plan, rebuilt over a read whose rows stand for groups. The read groups by every
 * column that a projection, filter or join on the way looks at, so each of those treats a group
 * just as it treated the group's rows.
 *
 * @param layout what each field holds: an old field's index, or the complement of a partial
 *     aggregate's. Old fields keep their order
 * @param read the read as it was, which now groups by its fields {@code groupKeys}
 */
record PartiallyAggregated(
    RelNode rel, List<Integer> layout, TableRead read, ImmutableBitSet groupKeys) {
  /** An aggregate of a field. */
  record Partial(StoreAggregate function, int field) {
    static final Partial ROWS = new Partial(StoreAggregate.ROWS, -1);

    Partial moved(IntUnaryOperator places) {
      return equals(ROWS) ? this : new Partial(function, places.applyAsInt(field));
    }

    /** Says whether its field, if it has one, lies in a range. */
    boolean isWithin(int from, int to) {
      return equals(ROWS) || (from <= field && field < to);
    }
  }

  /** Returns null unless one read can give all the partial aggregates, and would gain by it. */
  static @Nullable PartiallyAggregated of(
      RelNode rel, ImmutableBitSet kept, List<Partial> partials) {
    if (rel instanceof TableRead read) {
      return ofRead(read, kept, partials);
    } else if (rel instanceof Project project) {
      return ofProject(project, kept, partials);
    } else if (rel instanceof Filter filter) {
      return ofFilter(filter, kept, partials);
    } else if (rel instanceof LogicalJoin
        || rel instanceof LookupJoin
        || rel instanceof SizedJoin) {
      return ofJoin((Join) rel, kept, partials);
    }
    return null;
  }

  int placeOf(int oldField) {
    return layout.indexOf(oldField);
  }

  int placeOfPartial(int index) {
    return layout.indexOf(~index);
  }

  ImmutableBitSet placesOf(ImmutableBitSet oldFields) {
    return ImmutableBitSet.of(oldFields.asList().stream().map(this::placeOf).toList());
  }

  private static @Nullable PartiallyAggregated ofRead(
      TableRead read, ImmutableBitSet kept, List<Partial> partials) {
    List<TableColumn> keys = new ArrayList<>();
    for (int field : kept) {
      TableColumn column = read.columnAt(field);
      if (column == null) {
        return null;
      }
      keys.add(column);
    }
    if (!read.order().isEmpty()
        || read.partitionLimit() instanceof PartitionLimit.Exact
        || keys.containsAll(read.table().primaryKey())) {
      return null;
    }
    List<Selector> selectors = new ArrayList<>(keys.stream().map(Selector::value).toList());
    for (Partial partial : partials) {
      TableColumn column =
          partial.equals(Partial.ROWS) ? cheapestColumn(read) : read.columnAt(partial.field());
      if (column == null || !partial.function().accepts(column.type())) {
        return null;
      }
      selectors.add(new Selector(column, partial.function()));
    }
    return new PartiallyAggregated(
        read.withSelectors(selectors), layoutOf(kept, partials), read, kept);
  }

  /**
   * A store that does not aggregate sends this column of each row, so it should be one that comes
   * anyway.
   */
  private static TableColumn cheapestColumn(TableRead read) {
    List<TableColumn> key = read.table().primaryKey();
    return read.selectors().isEmpty() ? key.get(key.size() - 1) : read.selectors().get(0).column();
  }

  private static @Nullable PartiallyAggregated ofProject(
      Project project, ImmutableBitSet kept, List<Partial> partials) {
    List<RexNode> fields = project.getProjects();
    List<RexNode> computed = kept.asList().stream().map(fields::get).toList();
    boolean passes =
        partials.stream()
            .allMatch(
                each ->
                    each.equals(Partial.ROWS) || fields.get(each.field()) instanceof RexInputRef);
    if (!passes
        || project.containsOver()
        || fields.stream().anyMatch(Dependence::changesSequence)
        || !computed.stream().allMatch(Lookups::canCarry)) {
      return null;
    }
    PartiallyAggregated input =
        of(
            project.getInput(),
            RelOptUtil.InputFinder.bits(computed, null),
            moved(partials, field -> ((RexInputRef) fields.get(field)).getIndex()));
    if (input == null) {
      return null;
    }
    List<RexNode> results = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int field : kept) {
      results.add(Trees.moveFields(fields.get(field), input::placeOf));
      names.add(project.getRowType().getFieldNames().get(field));
    }
    for (int i = 0; i < partials.size(); i++) {
      results.add(RexInputRef.of(input.placeOfPartial(i), input.rel.getRowType()));
      names.add(input.rel.getRowType().getFieldNames().get(input.placeOfPartial(i)));
    }
    return input.under(
        LogicalProject.create(input.rel, List.of(), results, names, Set.of()),
        layoutOf(kept, partials));
  }

  private static @Nullable PartiallyAggregated ofFilter(
      Filter filter, ImmutableBitSet kept, List<Partial> partials) {
    RexNode condition = filter.getCondition();
    PartiallyAggregated input =
        Lookups.canCarry(condition)
            ? of(filter.getInput(), kept.union(RelOptUtil.InputFinder.bits(condition)), partials)
            : null;
    return input == null
        ? null
        : input.under(
            filter.copy(
                filter.getTraitSet(), input.rel, Trees.moveFields(condition, input::placeOf)),
            input.layout);
  }

  /**
   * Aggregates one side. It cannot be one that the join pads with nulls, which would count no rows.
   */
  private static @Nullable PartiallyAggregated ofJoin(
      Join join, ImmutableBitSet kept, List<Partial> partials) {
    JoinRelType type = join.getJoinType();
    if (type.generatesNullsOnLeft() || !Lookups.canCarry(join.getCondition())) {
      return null;
    }
    int split = join.getLeft().getRowType().getFieldCount();
    int width = split + join.getRight().getRowType().getFieldCount();
    ImmutableBitSet used = kept.union(RelOptUtil.InputFinder.bits(join.getCondition()));
    PartiallyAggregated left =
        partials.stream().allMatch(each -> each.isWithin(0, split))
            ? of(join.getLeft(), used.get(0, split), partials)
            : null;
    if (left != null) {
      return left.joined(join, 0);
    }
    PartiallyAggregated right =
        type == JoinRelType.INNER && partials.stream().allMatch(each -> each.isWithin(split, width))
            ? of(
                join.getRight(),
                used.get(split, width).shift(-split),
                moved(partials, field -> field - split))
            : null;
    return right == null ? null : right.joined(join, 1);
  }

  /** Puts this in place of one input of a join. */
  private PartiallyAggregated joined(Join join, int side) {
    int split = join.getLeft().getRowType().getFieldCount();
    List<Integer> ofLeft = side == 0 ? layout : unchanged(join.getLeft());
    List<Integer> both = new ArrayList<>(ofLeft);
    (side == 0 ? unchanged(join.getRight()) : layout)
        .forEach(field -> both.add(field < 0 ? field : field + split));
    RelNode left = side == 0 ? rel : join.getLeft();
    RelNode right = side == 0 ? join.getRight() : rel;
    RelNode joined =
        join instanceof LookupJoin lookup
            ? lookup.over(left, right, both::indexOf)
            : join.copy(
                join.getTraitSet(),
                Trees.moveFields(join.getCondition(), both::indexOf),
                left,
                right,
                join.getJoinType(),
                false);
    return under(joined, join.getJoinType().projectsRight() ? both : ofLeft);
  }

  private PartiallyAggregated under(RelNode parent, List<Integer> parentLayout) {
    return new PartiallyAggregated(parent, parentLayout, read, groupKeys);
  }

  private static List<Integer> unchanged(RelNode rel) {
    return ImmutableBitSet.range(rel.getRowType().getFieldCount()).asList();
  }

  private static List<Partial> moved(List<Partial> partials, IntUnaryOperator places) {
    return partials.stream().map(each -> each.moved(places)).toList();
  }

  private static List<Integer> layoutOf(ImmutableBitSet kept, List<Partial> partials) {
    List<Integer> layout = new ArrayList<>(kept.asList());
    IntStream.range(0, partials.size()).forEach(index -> layout.add(~index));
    return layout;
  }
}

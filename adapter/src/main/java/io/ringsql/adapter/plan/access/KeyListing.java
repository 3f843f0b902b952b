package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Variable;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.plan.access.Condition.Listing;
import io.ringsql.storage.read.Filter.Relation;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * Tells the optimizer for which stored columns a condition lists values. It asks the same {@link
 * Condition} that finds the keys when the plan runs, so the two cannot disagree.
 */
public final class KeyListing {
  /** These conditions are never bound, so their operands need no code. */
  private static final OperandCompiler UNCOMPILED = node -> (row, execution) -> null;

  private KeyListing() {}

  /**
   * Looks at a condition in which the fields of {@code input} start at {@code offset}. Any other
   * field counts as a known value.
   */
  public static Set<Origin> in(RexNode condition, RelNode input, int offset) {
    return over(condition, input, offset, Listing.ALWAYS);
  }

  /** Like {@link #in}, with the columns that only some arguments list, as in {@code k LIKE ?}. */
  public static Set<Origin> perhapsIn(RexNode condition, RelNode input) {
    return over(condition, input, 0, Listing.PERHAPS);
  }

  /** Like {@link #in}, with the columns that the other fields give only a bound for. */
  public static Set<Origin> boundedIn(RexNode condition, RelNode input, int offset) {
    return over(condition, input, offset, Listing.OR_BOUNDS);
  }

  /** Looks at the conditions that a read has already. */
  public static Set<TableColumn> own(TableRead read) {
    return conditionOf(read).listedColumns(Listing.ALWAYS);
  }

  /** Like {@link #own}, with the columns that only some arguments list. */
  public static Set<TableColumn> perhapsOwn(TableRead read) {
    Condition.Junction condition = conditionOf(read);
    Set<TableColumn> listed = condition.listedColumns(Listing.PERHAPS);
    // A short range of whole numbers or dates, as of time buckets, is counted through.
    for (TableColumn key : read.table().partitionKey()) {
      if ((Widening.INTEGERS.contains(key.type()) || key.type() == ScalarType.DATE)
          && compares(condition, key, Set.of(Relation.GREATER, Relation.GREATER_OR_EQUAL))
          && compares(condition, key, Set.of(Relation.LESS, Relation.LESS_OR_EQUAL))) {
        listed.add(key);
      }
    }
    return listed;
  }

  /**
   * Says whether a read's conditions compare a column with something, as a range of its values
   * would.
   */
  public static boolean bounds(TableRead read, TableColumn column) {
    return compares(
        conditionOf(read), column, EnumSet.complementOf(EnumSet.of(Relation.NOT_EQUAL)));
  }

  private static Condition.Junction conditionOf(TableRead read) {
    ConditionReader reader = new ConditionReader(read, read.table().columns()::get, UNCOMPILED);
    return new Condition.Junction(
        true, read.conjuncts().stream().map(each -> reader.read(each, false)).toList());
  }

  private static boolean compares(
      Condition.Junction all, TableColumn column, Set<Relation> relations) {
    return all.operands().stream()
        .anyMatch(
            each ->
                each instanceof Condition.Comparison test
                    && test.column().column().equals(column)
                    && relations.contains(test.relation())
                    && !test.operand().deferred());
  }

  private static Set<Origin> over(RexNode condition, RelNode input, int offset, Listing listing) {
    int end = offset + input.getRowType().getFieldCount();
    Map<TableRead, Map<Integer, TableColumn>> columns = new HashMap<>();
    for (int field : RelOptUtil.InputFinder.bits(condition).get(offset, end)) {
      for (Origin origin : Origin.of(input, field - offset)) {
        columns.computeIfAbsent(origin.read(), read -> new HashMap<>()).put(field, origin.column());
      }
    }
    RexNode asReadSeesIt =
        Trees.replaceFields(
            condition,
            field ->
                offset <= field.getIndex() && field.getIndex() < end
                    ? field
                    : new Variable(field.getType(), field.getIndex(), field.getName()));
    Set<Origin> listed = new HashSet<>();
    columns.forEach(
        (read, byField) ->
            new ConditionReader(read, byField::get, UNCOMPILED)
                .read(asReadSeesIt, false)
                .listedColumns(listing)
                .forEach(column -> listed.add(new Origin(read, column))));
    return listed;
  }
}

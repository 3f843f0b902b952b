package io.ringsql.adapter.plan.rule;

import static java.util.stream.Collectors.toSet;

import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Tells where a join can narrow a read that names its partitions itself to slices of them, and
 * whether that is sure to pay.
 */
record Slices(ReadCost costs) {
  /** Which conditions of a join are worth such a lookup, from the fewest to the most. */
  enum Narrowing {
    NONE,
    BY_VALUES,

    /** Ranges can overlap, so each further batch of them could read the same rows again. */
    BY_BOUNDS
  }

  /** Says whether {@code given} has the first clustering column that the read does not list. */
  static boolean narrow(TableRead read, Set<Origin> given) {
    if (given.stream().noneMatch(origin -> origin.column().role() == TableColumn.Role.CLUSTERING)) {
      return false;
    }
    Table table = read.table();
    Set<TableColumn> own = KeyListing.own(read);
    return table.partitionKey().stream()
            .allMatch(key -> own.contains(key) && !key.type().hashesApart())
        && table.clustering().stream()
            .dropWhile(own::contains)
            .limit(1)
            .anyMatch(next -> given.contains(new Origin(read, next)));
  }

  /**
   * Judges the rows that would give the slices. A scan or a whole partition may have as many as the
   * partition that they narrow, and then it is faster to read that.
   */
  Narrowing from(RelNode rows) {
    if (rows instanceof TableRead read) {
      return ofRead(read);
    } else if (rows instanceof Values || (rows instanceof Sort sort && sort.fetch != null)) {
      return Narrowing.BY_BOUNDS;
    } else if (rows instanceof Aggregate aggregate && aggregate.getGroupCount() == 0) {
      return Narrowing.BY_BOUNDS;
    } else if (rows instanceof Project || rows instanceof Sort) {
      return from(rows.getInput(0));
    } else if (rows.getInputs().isEmpty()) {
      // A step of a recursion would otherwise read the partition again in each round.
      return rows instanceof TableScan ? Narrowing.BY_VALUES : Narrowing.NONE;
    }
    List<RelNode> inputs =
        rows instanceof LookupJoin ? List.of(rows.getInput(0)) : rows.getInputs();
    boolean chooses =
        (rows instanceof Filter || rows instanceof Aggregate)
            && ReadCost.isKeyed(costs.of(rows, Set.of()));
    return chooses || inputs.stream().allMatch(input -> from(input) != Narrowing.NONE)
        ? Narrowing.BY_VALUES
        : Narrowing.NONE;
  }

  private Narrowing ofRead(TableRead read) {
    Table table = read.table();
    if (!ReadCost.isKeyed(costs.of(read, Set.of()))) {
      return Narrowing.NONE;
    } else if (KeyListing.own(read).containsAll(table.primaryKey())) {
      return Narrowing.BY_BOUNDS;
    }
    List<RexNode> own =
        read.conjuncts().stream()
            .filter(each -> LookupKeys.of(each) == null && Subquery.of(each) == null)
            .toList();
    boolean isWhole =
        RelOptUtil.InputFinder.bits(own, null).asList().stream()
            .map(table.columns()::get)
            .allMatch(table.partitionKey()::contains);
    return isWhole ? Narrowing.NONE : Narrowing.BY_VALUES;
  }

  /** Returns the tables of which one side of a join reads whole partitions that it could narrow. */
  Stream<Table> wholePartitions(RexNode condition, RelNode side, int offset) {
    Set<Origin> given = KeyListing.boundedIn(condition, side, offset);
    return given.stream()
        .map(Origin::read)
        .filter(read -> narrow(read, given) && ofRead(read) == Narrowing.NONE)
        .map(TableRead::table);
  }

  /** Returns such tables for all the joins of a plan, apart from those that are looked up. */
  Set<Table> wholePartitions(RelNode plan) {
    Set<Table> tables = new HashSet<>();
    for (RelNode node : Trees.nodes(plan).toList()) {
      if (node instanceof Join join) {
        wholePartitions(join.getCondition(), join.getLeft(), 0).forEach(tables::add);
        if (!(join instanceof LookupJoin)) {
          wholePartitions(
                  join.getCondition(), join.getRight(), join.getLeft().getRowType().getFieldCount())
              .forEach(tables::add);
        }
      } else if (node instanceof TableRead read
          && narrow(read, testedByExists(read))
          && ofRead(read) == Narrowing.NONE) {
        tables.add(read.table());
      }
    }
    return tables;
  }

  private static Set<Origin> testedByExists(TableRead read) {
    List<RexNode> tests =
        read.conjuncts().stream()
            .filter(
                each ->
                    each instanceof RexCall call
                        && call.op instanceof Subquery subquery
                        && subquery.use().getKind() == SqlKind.EXISTS)
            .toList();
    return RelOptUtil.InputFinder.bits(tests, null).asList().stream()
        .map(place -> new Origin(read, read.table().columns().get(place)))
        .collect(toSet());
  }
}

package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.adapter.plan.estimate.Estimate;
import io.ringsql.adapter.plan.estimate.Estimator;
import io.ringsql.adapter.plan.estimate.Statistics;
import io.ringsql.storage.read.ReadPrices;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Estimates the nanoseconds that it takes to read one input of a join, whole or by lookups. */
record InputCosts(Estimator estimator, ReadCost kinds) {
  /** Rules out a scan that the guard would not allow, if there is any other way. */
  private static final double BARRED = 1e40;

  private static final double OPERATOR_ROW = 25;
  private static final double PASSED_VALUE = 2;
  private static final double MIN_GROUP_ROWS = 10;

  /** Returns the cost of the store's work, which a filter on a join's keys does not lower. */
  double ofReads(RelNode input) {
    return ReadCost.reads(input).mapToDouble(this::ofRead).sum();
  }

  /** A store groups the rows of each page, which saves nothing if they fall into as many groups. */
  boolean groupsWell(TableRead read, ImmutableBitSet keys) {
    Estimate rows = estimator.of(read);
    double groups = rows.groups(keys);
    boolean lieTogether =
        keys.asList().stream()
            .map(read::columnAt)
            .toList()
            .containsAll(read.table().partitionKey());
    return groups * MIN_GROUP_ROWS <= (lieTogether ? rows.rows() : ReadRequest.DEFAULT_PAGE_WORK);
  }

  /** Returns the cost of the work on the rows that leave the store. */
  double ofOperators(RelNode input) {
    double cost = input.getInputs().stream().mapToDouble(this::ofOperators).sum();
    if (input instanceof TableRead read) {
      return estimator.of(read).rows() * PASSED_VALUE * read.selectors().size();
    } else if (input instanceof Aggregate || input instanceof Sort) {
      return cost + estimator.of(input.getInput(0)).rows() * OPERATOR_ROW;
    }
    // The order of its joins is still open, so each is taken to see one table's rows.
    return input instanceof Join
        ? cost + estimator.of(input.getInput(1)).rows() * OPERATOR_ROW
        : cost;
  }

  /**
   * Looking up an input's rows.
   *
   * @param keys how many different keys there are
   */
  record Lookup(double costOfKey, double keys) {
    private static final double OUTER_ROW = 200;

    /** Too low an estimate costs a lookup dearly, and a scan next to nothing. */
    private static final double RISK = 2;

    double cost(double outerRows) {
      return RISK * (outerRows * OUTER_ROW + Math.min(outerRows, keys) * costOfKey);
    }
  }

  /** Returns null unless values for some columns let each read of an input find its rows. */
  @Nullable Lookup ofLookup(RelNode input, Set<Origin> given) {
    if (!ReadCost.isKeyed(kinds.of(input, given))) {
      return null;
    }
    List<TableRead> reads = ReadCost.reads(input).toList();
    for (TableRead read : reads) {
      if (kinds.savesScan(read, given) || Slices.narrow(read, given)) {
        Set<TableColumn> listed = new HashSet<>(KeyListing.own(read));
        given.stream()
            .filter(origin -> origin.read().equals(read))
            .forEach(origin -> listed.add(origin.column()));
        return new Lookup(
            reads.size() * ofKey(read, listed), rowsOf(read) / rowsOfKey(read, listed));
      }
    }
    return null;
  }

  private double ofRead(TableRead read) {
    ReadPrices prices = statistics().prices();
    if (ReadCost.isKeyed(kinds.of(read, Set.of()))) {
      return Math.max(
          ofKey(read, KeyListing.own(read)), estimator.of(read).rows() * prices.foundRow());
    }
    int values =
        read.selectors().size() + RelOptUtil.InputFinder.bits(read.conjuncts(), null).cardinality();
    return rowsOf(read) * (prices.scannedRow() + values * prices.scannedValue())
        + (statistics().mayScan(read.table()) ? 0 : BARRED);
  }

  private double ofKey(TableRead read, Set<TableColumn> listed) {
    ReadPrices prices = statistics().prices();
    boolean byIndex = !listed.containsAll(read.table().partitionKey());
    return prices.lookup()
        + rowsOfKey(read, listed) * (byIndex ? prices.lookup() : prices.foundRow());
  }

  private double rowsOfKey(TableRead read, Set<TableColumn> listed) {
    Table table = read.table();
    if (listed.containsAll(table.primaryKey())) {
      return 1;
    } else if (!listed.containsAll(table.partitionKey())) {
      double values =
          listed.stream()
              .filter(read::isIndexed)
              .mapToDouble(column -> values(table, column))
              .max()
              .orElse(1);
      return Math.max(1, rowsOf(read) / values);
    }
    double rows = statistics().count(table).rowsPerPartition();
    for (TableColumn column : table.clustering().stream().takeWhile(listed::contains).toList()) {
      rows /= values(table, column);
    }
    return Math.max(1, rows);
  }

  /** The column may stand for the parts of a collection, which are not sampled. */
  private double values(Table table, TableColumn column) {
    int place = table.columns().indexOf(column);
    return place < 0
        ? Math.sqrt(statistics().count(table).rows())
        : statistics().distinctValues(table, place);
  }

  private double rowsOf(TableRead read) {
    return statistics().count(read.table()).rows();
  }

  private Statistics statistics() {
    return estimator.statistics();
  }
}

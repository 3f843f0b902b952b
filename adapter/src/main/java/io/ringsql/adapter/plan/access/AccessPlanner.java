package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.IndexColumns;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.Condition.Approximation;
import io.ringsql.adapter.plan.access.Condition.Listing;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Chooses, for each execution, the {@link Access} for one {@link TableRead} of a plan. */
public final class AccessPlanner {
  /** The highest limit, offset included, that makes a scan a preview. */
  public static final long PREVIEW_ROWS = 10_000;

  private final Table table;
  private final List<Selector> output;

  /** What single rows are asked for. It differs from the output only where that aggregates. */
  private final List<Selector> outputByRow;

  private final List<Selector> outputAndTested;
  private final ReadOrder order;
  private final List<Conjunct> conjuncts = new ArrayList<>();
  private final Set<TableColumn> listedColumns = new HashSet<>();

  /** The columns that a subquery or an outer row gives a bound for. */
  private final Set<TableColumn> boundedLater = new HashSet<>();

  private final List<Index> indexes;
  private final boolean deferred;
  private final boolean firstRowSuffices;

  public AccessPlanner(TableRead read, OperandCompiler expressions) {
    this.table = read.table();
    this.output = read.selectors();
    this.order = ReadOrder.of(read, expressions);
    this.outputByRow =
        output.stream()
            .map(each -> each.isAggregate() ? Selector.value(each.column()) : each)
            .toList();
    List<Selector> fetched = new ArrayList<>(outputByRow);
    ConditionReader reader = new ConditionReader(read, table.columns()::get, expressions);
    for (RexNode conjunct : read.conjunctsInTestOrder()) {
      Condition condition = reader.read(conjunct, false);
      Expression test = expressions.compile(overFetchedRow(conjunct, fetched));
      conjuncts.add(new Conjunct(conjunct, test, condition));
      listedColumns.addAll(condition.listedColumns(Listing.ALWAYS));
      if (isBoundLater(conjunct)) {
        boundedLater.addAll(condition.listedColumns(Listing.OR_BOUNDS));
      }
    }
    this.indexes = read.indexes();
    this.firstRowSuffices =
        read.conjuncts().stream()
            .map(LookupKeys::of)
            .anyMatch(keys -> keys != null && keys.firstRowSuffices());
    this.outputAndTested = List.copyOf(fetched);
    this.deferred = read.conjuncts().stream().anyMatch(Dependence::usesOuterValues);
  }

  private AccessPlanner(AccessPlanner other, ReadOrder order) {
    this.table = other.table;
    this.output = other.output;
    this.outputByRow = other.outputByRow;
    this.outputAndTested = other.outputAndTested;
    this.order = order;
    this.conjuncts.addAll(other.conjuncts);
    this.listedColumns.addAll(other.listedColumns);
    this.boundedLater.addAll(other.boundedLater);
    this.indexes = other.indexes;
    this.deferred = other.deferred;
    this.firstRowSuffices = other.firstRowSuffices;
  }

  /** Returns the planner for a client that may see masks of keys, which have no stored order. */
  public AccessPlanner forClientOf(Store store, Duration timeout) {
    return order.dependsOnStoredOrder()
            && store.maskedColumns(table, timeout).stream().anyMatch(TableColumn::isKey)
        ? new AccessPlanner(this, order.certain())
        : this;
  }

  /** Says whether the access depends on values that are found only while the query runs. */
  public boolean isDeferred() {
    return deferred;
  }

  /**
   * Plans an access without reading anything, which is what the guard judges.
   *
   * @param wanted how many rows the query will take at most
   */
  public Access foresee(Store store, ExpressionContext context, long wanted) {
    return plan(store, new Condition.Values(context, false), deferred, wanted);
  }

  /**
   * Returns how the right side of a lookup join can be read once, by a range of an index, without
   * its keys. Returns null if it cannot.
   */
  public @Nullable Access foreseeWithoutKeys(Store store, ExpressionContext context, long wanted) {
    if (conjuncts.stream().map(Conjunct::source).anyMatch(AccessPlanner::isBoundLater)) {
      return null;
    }
    Access access = plan(store, new Condition.Values(context, false), false, wanted);
    return access.readsIndexRange() ? access : null;
  }

  /** Returns what judges this read where every row of a scanned table gives it a key. */
  public FanOut fanOut() {
    return new FanOut(table, conjuncts, order.certain(), firstRowSuffices);
  }

  /** Plans a deferred access, now that its outer values are there. It may run subqueries. */
  public Access resolve(Store store, ExpressionContext context, long wanted) {
    return plan(store, new Condition.Values(context, true), false, wanted);
  }

  /**
   * Says whether a conjunct needs outer values, other than a lookup's keys, which only narrow the
   * read.
   */
  private static boolean isBoundLater(RexNode conjunct) {
    return LookupKeys.of(conjunct) == null && Dependence.usesOuterValues(conjunct);
  }

  private Access plan(Store store, Condition.Values values, boolean valuesWillCome, long wanted) {
    if (wanted == 0) {
      return Access.EMPTY;
    }
    List<Approximation> parts = new ArrayList<>(conjuncts.size());
    List<Filter> filters = new ArrayList<>(conjuncts.size());
    for (Conjunct conjunct : conjuncts) {
      Approximation part = conjunct.condition().bind(values);
      if (part.filter().equals(Filter.NONE)) {
        return Access.EMPTY;
      }
      parts.add(part);
      filters.add(part.filter());
    }
    List<Selector> whole = store.aggregates() ? output : outputByRow;
    Source named =
        order.result().isEmpty() && order.counted().isEmpty()
            ? KeyEqualities.source(table, parts)
            : null;
    if (named != null) {
      return access(
          named,
          whole,
          Filter.ALL,
          List.of(),
          order.push(named, Region.EVERYWHERE, true, wanted, values.context()));
    }
    Region region = Region.of(new Filter.And(filters), table);
    Coverage coverage = new Coverage(table, region);
    if (coverage.isEmpty()) {
      return Access.EMPTY;
    }
    List<TableColumn> missingKey = coverage.missingKey();
    boolean awaitsValues = valuesWillCome && !missingKey.isEmpty();
    if (awaitsValues) {
      missingKey =
          missingKey.stream()
              .filter(column -> !listedColumns.contains(column) || column.type().hashesApart())
              .toList();
      if (missingKey.isEmpty()) {
        return Access.LOOKUP;
      }
    }
    IndexChoice choice = new IndexChoice(table, new Filter.And(filters));
    Source.Indexed indexed = missingKey.isEmpty() ? null : choice.byTerms(indexes);
    if (indexed == null && !missingKey.isEmpty()) {
      if (awaitsValues && anyOn(indexes, listedColumns)) {
        return Access.INDEX;
      }
      List<Index> ordered =
          indexes.stream().filter(index -> store.servesRanges(table, index)).toList();
      indexed = choice.byRange(ordered);
      if (indexed == null && awaitsValues && anyOn(ordered, boundedLater)) {
        return Access.INDEX;
      } else if (indexed != null && indexed.bounds().isEmpty()) {
        return Access.EMPTY;
      }
    }
    Source source = indexed == null ? coverage.source() : indexed;
    List<Filter> pushed = new ArrayList<>();
    List<Conjunct> leftover = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (conjuncts.get(i).condition() instanceof Condition.AnyOfBatch) {
        continue;
      }
      Filter filter = parts.get(i).filter();
      boolean settled = filter.equals(Filter.ALL) || (indexed == null && coverage.settles(filter));
      boolean pushable = !settled && store.evaluates(table, source, filter);
      if (pushable) {
        pushed.add(filter);
      }
      if (!parts.get(i).exact() || !(settled || pushable)) {
        leftover.add(conjuncts.get(i));
      }
    }
    List<Selector> selectors = leftover.isEmpty() ? whole : outputAndTested;
    Access access =
        access(
            source,
            selectors,
            Filters.and(pushed),
            leftover,
            order.push(source, region, leftover.isEmpty(), wanted, values.context()));
    return source instanceof Source.TokenRanges
        ? access.withCause(new ScanCause(missingKey, choice.candidates(), List.of()))
        : access;
  }

  private boolean anyOn(List<Index> some, Set<TableColumn> columns) {
    return some.stream().anyMatch(index -> columns.contains(IndexColumns.of(table, index)));
  }

  private Access access(
      Source source,
      List<Selector> selectors,
      Filter filter,
      List<Conjunct> leftover,
      ReadOrder.Pushed pushed) {
    boolean oneRowOfEach =
        firstRowSuffices && leftover.isEmpty() && source instanceof Source.Partitions;
    long partitionLimit = oneRowOfEach ? 1 : pushed.partitionLimit();
    // A store either limits rows or aggregates them.
    boolean byRow = partitionLimit != ReadRequest.UNLIMITED && leftover.isEmpty();
    ReadRequest request =
        new ReadRequest(
            table,
            source,
            pushed.reversed(),
            byRow ? outputByRow : selectors,
            filter,
            partitionLimit,
            pushed.limit(),
            ReadRequest.DEFAULT_PAGE_ROWS,
            ReadRequest.DEFAULT_PAGE_WORK,
            pushed.nullsHigh(),
            List.of());
    return new Access(
        kind(request),
        request,
        leftover,
        pushed.leftover(),
        pushed.ordered(),
        pushed.sufficient(),
        pushed.pastZeros(),
        ScanCause.NONE);
  }

  private static AccessKind kind(ReadRequest request) {
    if (request.source() instanceof Source.Partitions) {
      return AccessKind.PARTITIONS;
    }
    if (request.source() instanceof Source.Indexed) {
      return AccessKind.INDEX;
    }
    boolean takesEveryRow =
        request.source().equals(Source.everything()) && request.filter().equals(Filter.ALL);
    return takesEveryRow && request.limit() <= PREVIEW_ROWS
        ? AccessKind.PREVIEW
        : AccessKind.FULL_SCAN;
  }

  /** Points a conjunct at the fetched row, and adds to that row the columns which it lacks. */
  private RexNode overFetchedRow(RexNode conjunct, List<Selector> fetched) {
    return Trees.replaceFields(
        conjunct,
        reference -> {
          Selector selector = Selector.value(table.columns().get(reference.getIndex()));
          if (!fetched.contains(selector)) {
            fetched.add(selector);
          }
          return new RexInputRef(fetched.indexOf(selector), reference.getType());
        });
  }
}

package io.ringsql.adapter.plan.explain;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.access.Conjunct;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.ReadRun;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Writes one table access: its kind, and what the store and the adapter each do for it. */
final class ReadText {
  private final TableRead read;
  private final Table table;
  private final ReadRun run;
  private final ExpressionText expressions;
  private final List<String> lines = new ArrayList<>();

  ReadText(BoundRead bound, Execution execution) {
    this.read = bound.read();
    this.table = read.table();
    this.run = bound.plan().in(execution);
    this.expressions =
        new ExpressionText(table.columns().stream().map(TableColumn::name).toList(), execution);
  }

  List<String> lines(boolean analyzed) {
    Access access = run.access();
    lines.add("Read " + table.qualifiedName() + " kind=" + access.kind());
    ReadRequest request = access.request();
    if (request != null) {
      addSource(request.source());
      if (request.source() instanceof Source.Partitions) {
        add(
            "narrowed to",
            conjunction(read.conjuncts().stream().filter(each -> LookupKeys.of(each) != null)));
      }
      addBase(request);
      add("columns", String.join(", ", read.getRowType().getFieldNames()));
      add("store filter", request.filter().equals(Filter.ALL) ? "" : filter(request.filter()));
      add("leftover filter", conjunction(access.leftover().stream().map(Conjunct::source)));
      add(
          "partial aggregates",
          !read.aggregates() ? "" : request.aggregates() ? "by the store" : "by the driver");
      addOrderAndLimits(request, access.ordered());
      Access.LeftoverLimit limit = access.leftoverLimit();
      add(
          "leftover limit",
          limit == null
              ? ""
              : limit.rows()
                  + " from each partition"
                  + (limit.sortsFirst() ? " (sorted after the read)" : ""));
    } else if (access.kind() != AccessKind.EMPTY) {
      add("keys", conjunction(read.conjuncts().stream()));
      add(
          "for every row of",
          access.cause().keysFrom().stream().map(Table::qualifiedName).collect(joining(", ")));
      add("columns", String.join(", ", read.getRowType().getFieldNames()));
    }
    if (analyzed) {
      addCost();
    }
    return lines;
  }

  private void add(String label, String text) {
    if (!text.isEmpty()) {
      lines.add(label + ": " + text);
    }
  }

  private void addSource(Source source) {
    Stream<Slice> slices;
    if (source instanceof Source.Partitions listed) {
      String keys = ExpressionText.some(listed.partitions(), p -> tuple(p.key().values()), ", ");
      boolean isOne = listed.partitions().size() == 1;
      add("keys", names(table.partitionKey()) + (isOne ? " = " + keys : " IN (" + keys + ")"));
      slices = listed.partitions().stream().flatMap(partition -> partition.slices().stream());
    } else if (source instanceof Source.Indexed indexed) {
      add("index", indexed.index().name() + ", " + filter(indexed.filter(table)));
      return;
    } else {
      slices = ((Source.TokenRanges) source).slices().stream();
    }
    List<Slice> distinct = slices.distinct().toList();
    if (!distinct.equals(List.of(Slice.ALL))) {
      add("slices", ExpressionText.some(distinct, this::slice, "; "));
    }
  }

  private void addBase(ReadRequest request) {
    ViewQuery view = table.view();
    if (view != null && run.context().readsFromBase(table)) {
      String path = request.source() instanceof Source.Partitions ? "its key" : "a scan";
      add(
          "base table",
          "%s.%s, by %s"
              .formatted(
                  table.keyspace(),
                  view.base(),
                  run.context()
                      .baseIndex(request)
                      .map(index -> "an index on " + index.column())
                      .orElse(path)));
    }
  }

  private void addOrderAndLimits(ReadRequest request, boolean ordered) {
    String order = ExpressionText.ofOrder(read.collation(), read.getRowType().getFieldNames());
    if (!order.isEmpty()) {
      String stored = request.reversed() ? " (stored order, reversed)" : " (stored order)";
      add("order", order + (ordered ? stored : " (sorted after the read)"));
    }
    if (request.limit() != ReadRequest.UNLIMITED) {
      add("limit", Long.toString(request.limit()));
    }
    if (request.partitionLimit() != ReadRequest.UNLIMITED) {
      String end =
          run.access().bothEnds()
              ? ", at both ends"
              : request.reversed() && order.isEmpty() ? ", reversed" : "";
      add("limit", request.partitionLimit() + " from each partition" + end);
    }
  }

  private void addCost() {
    add("nodes asked", String.join(", ", run.nodesAsked()));
    add("partitions asked", run.partitionsAsked() == 0 ? "" : Long.toString(run.partitionsAsked()));
    add("rows read", run.rowsExamined() + ", of which " + run.rowsFetched() + " left the store");
    add("time", Explanation.milliseconds(run.timeWaited()));
  }

  private String conjunction(Stream<RexNode> conjuncts) {
    List<RexNode> all = conjuncts.toList();
    return all.stream()
        .map(
            each ->
                each.isA(SqlKind.OR) && all.size() > 1
                    ? "(" + expressions.of(each) + ")"
                    : expressions.of(each))
        .collect(joining(" AND "));
  }

  private String slice(Slice slice) {
    List<Object> start = slice.start().prefix();
    List<Object> end = slice.end().prefix();
    List<String> parts = new ArrayList<>();
    int shared = 0;
    while (shared < Math.min(start.size(), end.size())
        && start.get(shared).equals(end.get(shared))) {
      parts.add(clustering(shared).name() + " = " + expressions.value(start.get(shared)));
      shared++;
    }
    if (start.size() > shared) {
      parts.add(bound(slice.start(), shared, true));
    }
    if (end.size() > shared) {
      parts.add(bound(slice.end(), shared, false));
    }
    return parts.isEmpty() ? "all rows" : String.join(" AND ", parts);
  }

  private String bound(Bound bound, int from, boolean isStart) {
    int to = bound.prefix().size();
    String relation = isStart != clustering(from).descending() ? " >" : " <";
    return names(table.clustering().subList(from, to))
        + relation
        + (bound.after() == isStart ? " " : "= ")
        + tuple(bound.prefix().subList(from, to));
  }

  private TableColumn clustering(int position) {
    return table.clustering().get(position);
  }

  private String filter(Filter filter) {
    if (filter instanceof Filter.And and) {
      return ExpressionText.some(and.operands(), this::nested, " AND ");
    } else if (filter instanceof Filter.Or or) {
      return ExpressionText.some(or.operands(), this::nested, " OR ");
    }
    String column = ((Filter.Leaf) filter).column().name();
    if (filter instanceof Filter.Comparison test) {
      return column + " " + test.relation().symbol() + " " + expressions.value(test.constant());
    } else if (filter instanceof Filter.In in) {
      return column + (in.negated() ? " NOT IN " : " IN ") + expressions.value(in.constants());
    } else if (filter instanceof Filter.Contains test) {
      return column + contains(test);
    }
    return column + (((Filter.IsNull) filter).negated() ? " IS NOT NULL" : " IS NULL");
  }

  private String contains(Filter.Contains test) {
    String part =
        switch (test.target()) {
          case KEYS -> "KEY ";
          case ENTRIES -> "ENTRY ";
          default -> "";
        };
    List<Object> terms =
        test.target() == Index.Target.ENTRIES
            ? test.constants().stream().<Object>map(entry -> ((RowValue) entry).fields()).toList()
            : test.constants();
    return " CONTAINS " + (terms.size() == 1 ? "" : "ANY ") + part + tuple(terms);
  }

  private String nested(Filter filter) {
    return filter instanceof Filter.Leaf ? filter(filter) : "(" + filter(filter) + ")";
  }

  private static String names(List<TableColumn> columns) {
    String names = columns.stream().map(TableColumn::name).collect(joining(", "));
    return columns.size() == 1 ? names : "(" + names + ")";
  }

  private String tuple(List<Object> values) {
    return expressions.value(values.size() == 1 ? values.get(0) : values);
  }
}

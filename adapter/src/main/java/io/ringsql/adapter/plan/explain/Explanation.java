package io.ringsql.adapter.plan.explain;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.analyze.algebra.LateralJoin;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.SizedJoin;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.builtin.BuiltInRead;
import io.ringsql.adapter.plan.guard.ScanSizes;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.KeyBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;

/** Writes a plan as lines: one for each step, with its inputs indented below it. */
public final class Explanation {
  private static final String INDENT = "  ";

  private final Execution execution;
  private final boolean analyzed;
  private final List<String> lines = new ArrayList<>();

  private Explanation(Execution execution, boolean analyzed) {
    this.execution = execution;
    this.analyzed = analyzed;
  }

  /** With {@code analyzed}, the execution has run, and each read shows what it cost. */
  public static List<String> of(RelNode plan, Execution execution, boolean analyzed) {
    Explanation explanation = new Explanation(execution, analyzed);
    explanation.add(plan, "");
    return explanation.lines;
  }

  public static String milliseconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f ms", time.toNanos() / 1e6);
  }

  private void add(RelNode rel, String indent) {
    RelNode withExpressions = rel;
    if (rel instanceof BoundRead bound) {
      List<String> read = new ReadText(bound, execution).lines(analyzed);
      lines.add(indent + read.get(0));
      read.stream().skip(1).forEach(detail -> lines.add(indent + INDENT + detail));
      withExpressions = bound.read();
    } else {
      lines.add(indent + step(rel));
    }
    rel.getInputs().forEach(input -> add(input, indent + INDENT));
    for (RexNode call : Trees.callsAndParameters(withExpressions)) {
      Subquery subquery = Subquery.of(call);
      if (subquery != null) {
        lines.add(indent + INDENT + "Subquery " + subquery.number());
        add(subquery.body(), indent + INDENT + INDENT);
      }
    }
  }

  private String step(RelNode rel) {
    List<String> fields =
        rel.getInputs().stream().flatMap(in -> in.getRowType().getFieldNames().stream()).toList();
    ExpressionText text = new ExpressionText(fields, execution);
    if (rel instanceof Project project) {
      return "Project " + text.ofAll(project.getProjects());
    } else if (rel instanceof Filter filter) {
      return "Filter " + text.of(filter.getCondition());
    } else if (rel instanceof Probe probe) {
      KeyBatch batch = KeyBatch.of(probe);
      return (batch == null || batch.isUseless(execution) ? "Read once, then find " : "Filter ")
          + text.of(probe.condition());
    } else if (rel instanceof Join join) {
      return (join instanceof LookupJoin ? "Lookup join " : "Join ")
          + join.getJoinType()
          + " ON "
          + text.of(join.getCondition())
          + (join instanceof SizedJoin sized ? sizes(sized.sizes()) : "");
    } else if (rel instanceof LateralJoin join) {
      return "Join " + (join.keepsUnmatched() ? "LEFT " : "") + text.of(join.call());
    } else if (rel instanceof Aggregate aggregate) {
      return aggregate(aggregate, fields);
    } else if (rel instanceof Sort sort) {
      return sort(sort, fields, text);
    } else if (rel instanceof SetOp operation) {
      return operation.kind + (operation.all ? " ALL" : "");
    } else if (rel instanceof BuiltInRead read) {
      return "Built-in table " + read.tableName();
    } else if (rel instanceof Values values) {
      return "Values rows=" + values.getTuples().size();
    }
    return rel.getRelTypeName().replace("Logical", "");
  }

  private static String sizes(SizedJoin.Sizes sizes) {
    return " (holds %s; estimated rows: %s left, %s right)"
        .formatted(
            sizes.buildsLeft() ? "left" : "right",
            ScanSizes.rounded(Math.rint(sizes.leftRows())),
            ScanSizes.rounded(Math.rint(sizes.rightRows())));
  }

  private static String aggregate(Aggregate aggregate, List<String> fields) {
    StringJoiner calls = new StringJoiner(", ", " ", "").setEmptyValue("");
    for (AggregateCall call : aggregate.getAggCallList()) {
      String operands = call.getArgList().isEmpty() ? "*" : names(call.getArgList(), fields);
      calls.add(call.getAggregation() + (call.isDistinct() ? "(DISTINCT " : "(") + operands + ")");
    }
    List<Integer> keys = aggregate.getGroupSet().asList();
    return "Aggregate" + calls + (keys.isEmpty() ? "" : " GROUP BY " + names(keys, fields));
  }

  private static String sort(Sort sort, List<String> fields, ExpressionText text) {
    List<String> parts = new ArrayList<>();
    if (!sort.getCollation().getKeys().isEmpty()) {
      parts.add("Sort " + ExpressionText.ofOrder(sort.getCollation(), fields));
    }
    if (sort.fetch != null) {
      parts.add("Limit " + text.of(sort.fetch));
    }
    if (sort.offset != null) {
      parts.add("Offset " + text.of(sort.offset));
    }
    return String.join(" ", parts);
  }

  private static String names(List<Integer> indexes, List<String> fields) {
    return indexes.stream().map(fields::get).collect(joining(", "));
  }
}

package io.ringsql.adapter.execute.operator;

import com.google.common.collect.Lists;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.execute.aggregate.HashAggregate;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.execute.join.JoinSide;
import io.ringsql.adapter.execute.join.Joins;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.pipeline.Filtering;
import io.ringsql.adapter.execute.pipeline.Projection;
import io.ringsql.adapter.execute.read.TableReads;
import io.ringsql.adapter.execute.sort.Sorting;
import io.ringsql.adapter.execute.subquery.KeptRows;
import io.ringsql.adapter.execute.subquery.LateralLoop;
import io.ringsql.adapter.execute.window.WindowProjection;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.read.KeyBatch;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.vector.Positions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a physical plan into the operators that run it, so that plan nodes stay plain data. */
public final class OperatorCompiler {
  private final ExpressionCompiler expressions = new ExpressionCompiler(this::compile);
  private final Joins joins = new Joins(this::compile, expressions::compile);

  public ExpressionCompiler expressions() {
    return expressions;
  }

  public Operator compile(PlanNode node) {
    if (node instanceof PlanNode.Read read) {
      return execution -> TableReads.open(read, execution);
    } else if (node instanceof PlanNode.BuiltIn read) {
      List<BatchExpression> keyConditions = expressions.compileAll(read.keyConditions());
      return (RowOperator) execution -> TableReads.open(read, keyConditions, execution);
    } else if (node instanceof PlanNode.Values values) {
      return values(values.rows().stream().map(expressions::compileAll).toList());
    } else if (node instanceof PlanNode.Filter filter) {
      return new Filtering(expressions.compile(filter.condition())).on(compile(filter.input()));
    } else if (node instanceof PlanNode.Project project) {
      return new Projection(expressions.compileAll(project.columns())).on(compile(project.input()));
    } else if (node instanceof PlanNode.Distinct distinct) {
      return SetOperations.distinct(
          compile(distinct.input()), Positions.range(0, distinct.width()));
    } else if (node instanceof PlanNode.Sort sort) {
      return sort(sort);
    } else if (node instanceof PlanNode.Aggregate aggregate) {
      return new HashAggregate(aggregate, compile(aggregate.input()));
    } else if (node instanceof PlanNode.Window window) {
      return new WindowProjection(window, compile(window.input()));
    } else if (node instanceof PlanNode.Join join) {
      return joins.hash(join);
    } else if (node instanceof PlanNode.BatchedJoin join) {
      return joins.lookup(join);
    } else if (node instanceof PlanNode.Nearest join) {
      return joins.nearest(join);
    } else if (node instanceof PlanNode.Search search) {
      return new Filtering(expressions.compile(search.condition())).on(candidates(search));
    } else if (node instanceof PlanNode.Lateral join) {
      return new LateralLoop(
          compile(join.input()),
          expressions.compile(join.rows()),
          join.keepsUnmatched(),
          join.width());
    } else if (node instanceof PlanNode.SetOperation operation) {
      return SetOperations.compile(
          operation, operation.inputs().stream().map(this::compile).toList());
    } else if (node instanceof PlanNode.Recursive union) {
      return new Recursion(
          union.name(), compile(union.seed()), compile(union.step()), union.keepsDuplicates());
    } else if (node instanceof PlanNode.WorkingTable table) {
      return WorkingTables.scan(table.name());
    } else if (node instanceof PlanNode.Flatten unnest) {
      return new Unnest(unnest, compile(unnest.input()));
    } else if (node instanceof PlanNode.ToList list) {
      return CollectRows.toList(list, compile(list.input()));
    } else if (node instanceof PlanNode.ToMap map) {
      return CollectRows.toMap(map.keyOrder(), compile(map.input()));
    } else if (node instanceof PlanNode.Sample sample) {
      return new Sampling(compile(sample.input()), sample.rate(), sample.seed());
    } else if (node instanceof PlanNode.Hops hops) {
      return new TimeWindows(hops.name(), compile(hops.input()), hops.timeColumn())
          .hopping(
              expressions.compile(hops.slide()),
              expressions.compile(hops.size()),
              optional(hops.offset()));
    }
    PlanNode.Sessions sessions = (PlanNode.Sessions) node;
    return new TimeWindows("SESSION", compile(sessions.input()), sessions.time().column())
        .sessions(sessions, expressions.compile(sessions.gap()));
  }

  private static RowOperator values(List<List<BatchExpression>> rows) {
    return execution ->
        Cursor.of(
            Lists.transform(
                rows, row -> Expression.evaluateAll(row, Expression.NO_ROW, execution)));
  }

  private Operator sort(PlanNode.Sort sort) {
    RowLimit limit = new RowLimit(optional(sort.offset()), optional(sort.fetch()));
    Operator input = compile(sort.input());
    Operator sorted =
        sort.keys().isEmpty()
            ? input
            : SortOverWindows.of(
                new Sorting(input, sort.keys(), limit::end),
                sort.input(),
                value -> expressions.compile(value).isPure());
    return sort.offset() == null && sort.fetch() == null ? sorted : new Limiting(sorted, limit);
  }

  private Operator candidates(PlanNode.Search search) {
    Operator rows = compile(search.input());
    Operator kept =
        new KeptRows(
            rows,
            JoinSide.ofKeys(expressions.compileAll(search.rowKey())),
            JoinSide.ofKeys(expressions.compileAll(search.wantedKey())));
    KeyBatch batch = search.batch();
    if (batch == null) {
      return kept;
    }
    return execution -> {
      if (batch.isUseless(execution)) {
        return kept.open(execution);
      }
      // The read takes its key from the subquery's variables, so the batch is one empty entry.
      execution.setVariable(batch.variable(), List.of(List.of()));
      return rows.open(execution);
    };
  }

  private @Nullable Expression optional(@Nullable Scalar scalar) {
    return scalar == null ? null : expressions.compile(scalar);
  }
}

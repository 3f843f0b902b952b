package io.ringsql.adapter.execute.operator;

import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.analyze.algebra.LateralJoin;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Variable;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.Filtering;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.Projection;
import io.ringsql.adapter.execute.aggregate.HashAggregate;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.execute.join.Joins;
import io.ringsql.adapter.execute.subquery.CorrelatedRows;
import io.ringsql.adapter.execute.subquery.LateralLoop;
import io.ringsql.adapter.execute.subquery.SubqueryAnswers;
import io.ringsql.adapter.execute.subquery.SubqueryExpression;
import io.ringsql.adapter.execute.window.WindowProjection;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Turns a plan into the operator that runs it. No node of a plan builds its own. */
public final class OperatorCompiler {
  private final ExpressionCompiler expressions;

  private final Function<RelNode, @Nullable Operator> tableReads;

  /** {@code tableReads} gives the operator of a node that reads a table, and null for any other. */
  public OperatorCompiler(RexBuilder rexBuilder, Function<RelNode, @Nullable Operator> tableReads) {
    this.expressions = new ExpressionCompiler(rexBuilder, this::subquery);
    this.tableReads = tableReads;
  }

  public ExpressionCompiler expressions() {
    return expressions;
  }

  public Operator compile(RelNode rel) {
    Operator read = tableReads.apply(rel);
    if (read != null) {
      return read;
    } else if (rel instanceof Project project) {
      return project(project);
    } else if (rel instanceof Filter filter) {
      return new Filtering(compile(filter.getInput()), expressions.compile(filter.getCondition()));
    } else if (rel instanceof Values values) {
      return values(values);
    } else if (rel instanceof Sort sort) {
      return sort(sort);
    } else if (rel instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (rel instanceof LookupJoin join) {
      return LookupCompiler.join(
          join, compile(join.getLeft()), compile(join.getRight()), expressions);
    } else if (rel instanceof Probe probe) {
      return LookupCompiler.probe(probe, compile(probe.getInput()), expressions);
    } else if (rel instanceof LateralJoin join) {
      return new LateralLoop(
          compile(join.getInput()),
          body(join.call()),
          join.keepsUnmatched(),
          join.getRowType().getFieldCount());
    } else if (rel instanceof Join join) {
      return Joins.compile(join, compile(join.getLeft()), compile(join.getRight()), expressions);
    } else if (rel instanceof SetOp setOp) {
      return SetOperations.compile(
          setOp, setOp.getInputs().stream().map(in -> compileAs(in, setOp.getRowType())).toList());
    } else if (rel instanceof Uncollect uncollect) {
      return new Unnest(uncollect, compile(uncollect.getInput()));
    } else if (rel instanceof Collect collect) {
      return new CollectRows(collect, compile(collect.getInput()));
    } else if (rel instanceof Sample sample) {
      return new Sampling(compile(sample.getInput()), sample.getSamplingParameters());
    } else if (rel instanceof RepeatUnion union) {
      return Recursion.compile(union, this);
    } else if (rel instanceof TableSpool spool) {
      // Spools appear only under a recursion, which fills its working table itself.
      return compile(spool.getInput());
    } else if (rel instanceof TableScan scan && WorkingTables.isReadBy(scan)) {
      return WorkingTables.scan(scan);
    } else if (rel instanceof TableFunctionScan function) {
      return TimeWindows.compile(function, this);
    }
    throw SqlState.UNSUPPORTED.error("%s is not supported", sqlName(rel));
  }

  private Expression subquery(RexCall call) {
    Subquery subquery = (Subquery) call.getOperator();
    return new SubqueryExpression(
        body(call),
        subquery.compared(call).stream().map(expressions::compile).toList(),
        SubqueryAnswers.of(subquery.use(), subquery.body().getRowType()));
  }

  private CorrelatedRows body(RexCall call) {
    Subquery subquery = (Subquery) call.getOperator();
    return new CorrelatedRows(
        compile(subquery.body()),
        subquery.captured(call).stream().map(expressions::compile).toList(),
        subquery.variables().stream().map(Variable::getIndex).toList());
  }

  /** Compiles {@code rel} so that its rows have the column types of {@code rowType}. */
  private Operator compileAs(RelNode rel, RelDataType rowType) {
    RexBuilder rexBuilder = rel.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (RelDataTypeField field : rowType.getFieldList()) {
      RexNode column = RexInputRef.of(field.getIndex(), rel.getRowType());
      columns.add(Coercion.to(field.getType(), column, rexBuilder));
    }
    return projection(compile(rel), rel.getRowType(), columns);
  }

  private Operator project(Project project) {
    Operator input = compile(project.getInput());
    return project.containsOver()
        ? WindowProjection.compile(project, input, expressions)
        : projection(input, project.getInput().getRowType(), project.getProjects());
  }

  private Operator projection(Operator input, RelDataType inputType, List<RexNode> columns) {
    return RexUtil.isIdentity(columns, inputType)
        ? input
        : new Projection(input, columns.stream().map(expressions::compile).toList());
  }

  private Operator values(Values values) {
    RexBuilder rexBuilder = values.getCluster().getRexBuilder();
    List<RelDataType> types = RelOptUtil.getFieldTypeList(values.getRowType());
    List<List<Expression>> tuples = new ArrayList<>();
    for (List<RexLiteral> literals : values.getTuples()) {
      List<Expression> tuple = new ArrayList<>();
      for (RexLiteral literal : literals) {
        // A literal may have a narrower type than its column.
        tuple.add(expressions.compile(Coercion.to(types.get(tuple.size()), literal, rexBuilder)));
      }
      tuples.add(tuple);
    }
    return execution ->
        Cursor.of(
            Lists.transform(
                tuples, tuple -> Expression.evaluateAll(tuple, Expression.NO_ROW, execution)));
  }

  private Operator sort(Sort sort) {
    Operator input = compile(sort.getInput());
    RowLimit limit = RowLimit.compile(sort.offset, sort.fetch, expressions);
    return limit.apply(
        sort.getCollation().getFieldCollations().isEmpty()
            ? input
            : new Sorting(input, sort.getCollation(), sort.getRowType(), limit::end));
  }

  private Operator aggregate(Aggregate aggregate) {
    Operator input = compile(aggregate.getInput());
    boolean onlyRemovesDuplicates =
        Aggregate.isSimple(aggregate)
            && aggregate.getAggCallList().isEmpty()
            && aggregate.getGroupCount() > 0;
    if (!onlyRemovesDuplicates) {
      return new HashAggregate(aggregate, input);
    }
    RelDataType inputType = aggregate.getInput().getRowType();
    List<RexNode> keys =
        aggregate.getGroupSet().asList().stream()
            .<RexNode>map(column -> RexInputRef.of(column, inputType))
            .toList();
    return SetOperations.distinct(projection(input, inputType, keys));
  }

  private static String sqlName(RelNode rel) {
    if (rel instanceof Match) {
      return "MATCH_RECOGNIZE";
    }
    return rel instanceof Snapshot ? "FOR SYSTEM_TIME AS OF" : rel.getRelTypeName();
  }
}

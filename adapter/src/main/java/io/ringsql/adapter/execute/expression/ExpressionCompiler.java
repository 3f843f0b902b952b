package io.ringsql.adapter.execute.expression;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.kernel.ComparisonKernel;
import io.ringsql.adapter.execute.kernel.Kernel;
import io.ringsql.adapter.execute.kernel.LogicKernels;
import io.ringsql.adapter.execute.kernel.NumberKernels;
import io.ringsql.adapter.execute.subquery.Answer;
import io.ringsql.adapter.execute.subquery.CorrelatedRows;
import io.ringsql.adapter.execute.subquery.SubqueryAnswers;
import io.ringsql.adapter.execute.subquery.SubqueryExpression;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Filter.Relation;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compiles a plan's {@link Scalar} into an {@link Expression} that can be evaluated. */
public final class ExpressionCompiler {
  private final Function<PlanNode, Operator> bodies;

  /** {@code bodies} compiles the plan of a subquery. */
  public ExpressionCompiler(Function<PlanNode, Operator> bodies) {
    this.bodies = bodies;
  }

  public BatchExpression compile(Scalar scalar) {
    PlanningThread.checkpoint();
    if (scalar instanceof Scalar.Column column) {
      return BatchExpression.column(column.index());
    } else if (scalar instanceof Scalar.Constant constant) {
      Object value = constant.value();
      return pure((row, execution) -> value, null, List.of());
    } else if (scalar instanceof Scalar.Variable variable) {
      int index = variable.index();
      return pure((row, execution) -> execution.variable(index), null, List.of());
    } else if (scalar instanceof Scalar.Field field) {
      BatchExpression record = compile(field.row());
      return pure(field(record.byRow(), field.index()), null, List.of(record));
    } else if (scalar instanceof Scalar.Row row) {
      List<BatchExpression> fields = compileAll(row.fields());
      return pure(row(row.names(), byRow(fields)), null, fields);
    } else if (scalar instanceof Scalar.Convert convert) {
      BatchExpression input = compile(convert.input());
      return pure(
          convert(input.byRow(), convert.converter(), convert.safe()),
          NumberKernels.convert(input, convert.target()),
          List.of(input));
    } else if (scalar instanceof Scalar.Call call) {
      List<BatchExpression> operands = compileAll(call.operands());
      return BatchExpression.of(
          call.body().apply(byRow(operands)),
          NumberKernels.call(call.name(), operands),
          operands,
          call.repeatable());
    } else if (scalar instanceof Scalar.Once once) {
      return pure(once(compile(once.constant()).byRow()), null, List.of());
    } else if (scalar instanceof Scalar.Compare compare) {
      BatchExpression left = compile(compare.left());
      BatchExpression right = compile(compare.right());
      return pure(
          compare(compare, left.byRow(), right.byRow()),
          compare.nullSafe()
              ? null
              : new ComparisonKernel(left, compare.relation(), right, compare.order()),
          List.of(left, right));
    }
    return logic(scalar);
  }

  private BatchExpression logic(Scalar scalar) {
    if (scalar instanceof Scalar.And and) {
      List<BatchExpression> operands = compileAll(and.operands());
      return pure(Logic.and(byRow(operands)), LogicKernels.decidedBy(false, operands), operands);
    } else if (scalar instanceof Scalar.Or or) {
      List<BatchExpression> operands = compileAll(or.operands());
      return pure(Logic.or(byRow(operands)), LogicKernels.decidedBy(true, operands), operands);
    } else if (scalar instanceof Scalar.Not not) {
      BatchExpression operand = compile(not.operand());
      return pure(Logic.not(operand.byRow()), LogicKernels.not(operand), List.of(operand));
    } else if (scalar instanceof Scalar.Is test) {
      BatchExpression operand = compile(test.operand());
      return pure(
          Logic.is(operand.byRow(), test.wanted(), test.negated()),
          LogicKernels.is(operand, test.wanted(), test.negated()),
          List.of(operand));
    } else if (scalar instanceof Scalar.Case choice) {
      List<BatchExpression> parts = compileAll(choice.parts());
      return pure(Logic.firstCase(byRow(parts)), LogicKernels.firstCase(parts), parts);
    }
    return membership(scalar);
  }

  private BatchExpression membership(Scalar scalar) {
    if (scalar instanceof Scalar.InArray in) {
      BatchExpression probe = compile(in.probe());
      BatchExpression array = compile(in.array());
      return pure(InPredicates.inArray(probe.byRow(), array.byRow()), null, List.of(probe, array));
    } else if (scalar instanceof Scalar.InColumns in) {
      List<BatchExpression> probes = compileAll(in.probes());
      return pure(
          InPredicates.inColumns(byRow(probes), byRow(compileAll(in.arrays()))), null, probes);
    } else if (scalar instanceof Scalar.InTuples in) {
      List<BatchExpression> probes = compileAll(in.probes());
      List<List<Expression>> tuples =
          in.tuples().stream().map(tuple -> byRow(compileAll(tuple))).toList();
      return pure(InPredicates.inTuples(byRow(probes), tuples), null, probes);
    } else if (scalar instanceof Scalar.Some some) {
      return subquery(
          some.rows(), List.of(some.left()), SubqueryAnswers.some(some.relation(), some.order()));
    }
    Scalar.OfSubquery subquery = (Scalar.OfSubquery) scalar;
    return subquery(subquery.rows(), subquery.compared(), SubqueryAnswers.to(subquery.question()));
  }

  /** A subquery that captures nothing runs once, and is then as good as a constant. */
  private BatchExpression subquery(
      PlanNode.Correlated rows, List<Scalar> compared, Answer.Reader reader) {
    List<BatchExpression> operands = compileAll(compared);
    return BatchExpression.of(
        new SubqueryExpression(compile(rows), byRow(operands), reader),
        null,
        operands,
        rows.captured().isEmpty());
  }

  public CorrelatedRows compile(PlanNode.Correlated rows) {
    return new CorrelatedRows(
        bodies.apply(rows.body()), byRow(compileAll(rows.captured())), rows.variables());
  }

  public List<BatchExpression> compileAll(List<Scalar> scalars) {
    return scalars.stream().map(this::compile).toList();
  }

  public static List<Expression> byRow(List<BatchExpression> expressions) {
    return expressions.stream().map(BatchExpression::byRow).toList();
  }

  private static BatchExpression pure(
      Expression byRow, @Nullable Kernel kernel, List<BatchExpression> operands) {
    return BatchExpression.of(byRow, kernel, operands, true);
  }

  private static Expression compare(Scalar.Compare compare, Expression left, Expression right) {
    Relation relation = compare.relation();
    Comparator<Object> order = compare.order();
    boolean nullSafe = compare.nullSafe();
    return (row, execution) -> {
      Object a = left.evaluate(row, execution);
      Object b = right.evaluate(row, execution);
      if (a != null && b != null) {
        return relation.holds(order.compare(a, b));
      }
      return nullSafe
          ? Boolean.valueOf(relation.holds(Boolean.compare(a == null, b == null)))
          : null;
    };
  }

  private static Expression field(Expression record, int index) {
    return (row, execution) ->
        record.evaluate(row, execution) instanceof RowValue value
            ? value.fields().get(index)
            : null;
  }

  private static Expression row(List<String> names, List<Expression> inputs) {
    return (row, execution) -> {
      List<@Nullable Object> fields = new ArrayList<>(inputs.size());
      inputs.forEach(input -> fields.add(input.evaluate(row, execution)));
      return new RowValue(names, Collections.unmodifiableList(fields));
    };
  }

  private static Expression convert(Expression input, Casts.Converter converter, boolean safe) {
    return (row, execution) -> {
      Object value = input.evaluate(row, execution);
      try {
        return value == null ? null : converter.apply(value, execution.zone());
      } catch (RingSqlException doesNotConvert) {
        if (safe) {
          return null;
        }
        throw doesNotConvert;
      }
    };
  }

  /** Evaluates at first use, not before: a branch that is never taken must not fail. */
  private static Expression once(Expression constant) {
    record Value(@Nullable Object value) {}
    return (row, execution) ->
        execution
            .state(constant, Value.class, () -> new Value(constant.evaluate(row, execution)))
            .value();
  }
}

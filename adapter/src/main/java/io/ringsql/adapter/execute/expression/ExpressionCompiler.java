package io.ringsql.adapter.execute.expression;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.RexArgument;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RexLiterals;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.StoredForm;
import io.ringsql.adapter.type.cancellation.PlanningThread;
import io.ringsql.adapter.type.function.Binding;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Turns a row expression into something to evaluate. What cannot run fails here, not later. */
public final class ExpressionCompiler {
  private final RexBuilder rexBuilder;
  private final RingTypeFactory types;
  private final Function<RexCall, Expression> subqueries;

  /** Whether an enclosing expression is already computed only once. */
  private final boolean withinConstant;

  /** A subquery's body is a whole plan, so {@code subqueries} compiles the calls of those. */
  public ExpressionCompiler(RexBuilder rexBuilder, Function<RexCall, Expression> subqueries) {
    this(rexBuilder, subqueries, false);
  }

  private ExpressionCompiler(
      RexBuilder rexBuilder, Function<RexCall, Expression> subqueries, boolean withinConstant) {
    this.rexBuilder = rexBuilder;
    this.subqueries = subqueries;
    this.types = (RingTypeFactory) rexBuilder.getTypeFactory();
    this.withinConstant = withinConstant;
  }

  public Expression compile(RexNode node) {
    PlanningThread.checkpoint();
    if (node instanceof RexInputRef reference) {
      int index = reference.getIndex();
      return (row, execution) -> row[index];
    } else if (node instanceof RexLiteral literal) {
      Object value = RexLiterals.valueOf(literal);
      return (row, execution) -> value;
    } else if (node instanceof RexArgument argument) {
      Expression value = mapped(variable(argument), Casts.conformer(argument.getType()));
      return withinConstant || Domain.of(argument.getType()).isScalar() ? value : once(value);
    } else if (node instanceof RexDynamicParam parameter) {
      return variable(parameter);
    } else if (node instanceof RexFieldAccess access) {
      Expression record = compile(access.getReferenceExpr());
      int index = access.getField().getIndex();
      return (row, execution) ->
          record.evaluate(row, execution) instanceof RowValue value
              ? value.fields().get(index)
              : null;
    } else if (!(node instanceof RexCall call)) {
      throw SqlState.UNSUPPORTED.error("%s is not supported here", node.getKind());
    } else if (!withinConstant && RexConstants.isFixed(call)) {
      return once(forConstants().compileCall(call));
    } else {
      return compileCall(call);
    }
  }

  /** Returns a compiler for constants whose values the caller keeps. */
  ExpressionCompiler forConstants() {
    return withinConstant ? this : new ExpressionCompiler(rexBuilder, subqueries, true);
  }

  /** Compiles an expression whose value must be of another type than its own. */
  Expression compileAs(RexNode node, RelDataType type) {
    return converted(compile(node), node.getType(), type);
  }

  List<Expression> compileAll(List<RexNode> nodes) {
    return nodes.stream().map(this::compile).toList();
  }

  RelDataType commonType(RelDataType left, RelDataType right) {
    return types.comparisonType(left, right);
  }

  private Expression compileCall(RexCall call) {
    if (call.getOperator() instanceof Subquery) {
      return subqueries.apply(call);
    } else if (call.getOperator() instanceof LookupKeys) {
      // It only narrows a read. The join tests its condition itself.
      return (row, execution) -> true;
    } else if (call.getOperator().equals(RingOperators.IN_LIST)) {
      return InPredicates.inList(call, this);
    } else if (call.getOperator().equals(RingOperators.IN_TUPLES)) {
      return InPredicates.inTuples(call, this);
    } else if (call.getOperator().equals(RingOperators.AS_STORED)) {
      return compileStored(call.getOperands().get(0), call.getOperands().get(1).getType());
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case AND -> Logic.and(compileAll(operands));
      case OR -> Logic.or(InPredicates.alternatives(operands, this));
      case NOT -> Logic.not(compile(operands.get(0)));
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          Logic.test(call.getKind(), compile(operands.get(0)));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          Comparisons.compile(call, this);
      case SEARCH -> Comparisons.search(call, this);
      case CASE -> compileCase(call);
      case CAST, SAFE_CAST -> compileCast(call);
      case ROW -> compileRow(call);
      default -> compileFunction(call);
    };
  }

  private Expression compileCase(RexCall call) {
    List<RexNode> operands = call.getOperands();
    List<Expression> parts = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      parts.add(
          RexUtil.isCasePredicate(call, i)
              ? compile(operands.get(i))
              : compileAs(operands.get(i), call.getType()));
    }
    return Logic.firstCase(parts);
  }

  private Expression compileCast(RexCall call) {
    RexNode operand = call.getOperands().get(0);
    Expression input = compile(operand);
    Casts.Converter converter = Casts.converter(operand.getType(), call.getType());
    if (call.getKind() == SqlKind.CAST) {
      return mapped(input, converter);
    }
    return (row, execution) -> {
      Object value = input.evaluate(row, execution);
      try {
        return value == null ? null : converter.apply(value, execution.zone());
      } catch (RingSqlException doesNotConvert) {
        return null;
      }
    };
  }

  private Expression compileStored(RexNode constant, RelDataType column) {
    // A write takes an argument as the caller gave it, so its stored form must start from that too.
    Expression input =
        constant instanceof RexArgument argument ? variable(argument) : compile(constant);
    return mapped(
        input, requireNonNull(StoredForm.of(types, column, constant.getType())).converter());
  }

  private static Expression variable(RexDynamicParam parameter) {
    int index = parameter.getIndex();
    return (row, execution) -> execution.variable(index);
  }

  private Expression compileRow(RexCall call) {
    List<Expression> inputs = compileAll(call.getOperands());
    List<String> names = List.copyOf(call.getType().getFieldNames());
    return (row, execution) -> {
      List<@Nullable Object> fields = new ArrayList<>(inputs.size());
      inputs.forEach(input -> fields.add(input.evaluate(row, execution)));
      return new RowValue(names, Collections.unmodifiableList(fields));
    };
  }

  private Expression compileFunction(RexCall call) {
    Routine routine = Library.find(call.getOperator().getName());
    if (routine == null) {
      return converted(
          CalciteBridge.compile(call, this, rexBuilder),
          CalciteBridge.resultType(call, types),
          call.getType());
    }
    List<RexNode> operands = call.getOperands();
    Binding binding = routine.bind(types, RexUtil.types(operands));
    List<Expression> inputs = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      inputs.add(compileAs(operands.get(i), binding.parameters().get(i)));
    }
    return converted(binding.body().apply(inputs), binding.result(), call.getType());
  }

  private static Expression converted(Expression input, RelDataType from, RelDataType to) {
    return Casts.isUnchanged(from, to) ? input : mapped(input, Casts.converter(from, to));
  }

  private static Expression mapped(Expression input, Casts.Converter converter) {
    return (row, execution) -> {
      Object value = input.evaluate(row, execution);
      return value == null ? null : converter.apply(value, execution.zone());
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

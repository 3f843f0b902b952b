package io.ringsql.adapter.plan.lower;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.Relations;
import io.ringsql.adapter.analyze.algebra.RexArgument;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RexLiterals;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Variable;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.physical.Scalar.OfSubquery.Question;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.StoredForm;
import io.ringsql.adapter.type.function.Binding;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Filter.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Lowers row expressions: picks each function's overload, and makes conversions explicit. */
public final class ScalarLowering {
  private final RexBuilder rexBuilder;
  private final RingTypeFactory types;
  private final Function<RelNode, PlanNode> bodies;

  /** Whether an enclosing expression is already computed only once. */
  private final boolean withinConstant;

  /** {@code bodies} lowers the plan of a subquery. */
  ScalarLowering(
      RexBuilder rexBuilder, Function<RelNode, PlanNode> bodies, boolean withinConstant) {
    this.rexBuilder = rexBuilder;
    this.types = (RingTypeFactory) rexBuilder.getTypeFactory();
    this.bodies = bodies;
    this.withinConstant = withinConstant;
  }

  public Scalar lower(RexNode node) {
    PlanningThread.checkpoint();
    if (node instanceof RexInputRef reference) {
      return new Scalar.Column(reference.getIndex());
    } else if (node instanceof RexLiteral literal) {
      return new Scalar.Constant(RexLiterals.valueOf(literal));
    } else if (node instanceof RexArgument argument) {
      Scalar value =
          new Scalar.Convert(
              new Scalar.Variable(argument.getIndex()),
              Domain.of(argument.getType()),
              Casts.conformer(argument.getType()),
              false);
      return withinConstant || Domain.of(argument.getType()).isScalar()
          ? value
          : new Scalar.Once(value);
    } else if (node instanceof RexDynamicParam parameter) {
      return new Scalar.Variable(parameter.getIndex());
    } else if (node instanceof RexFieldAccess access) {
      return new Scalar.Field(lower(access.getReferenceExpr()), access.getField().getIndex());
    } else if (!(node instanceof RexCall call)) {
      throw SqlState.UNSUPPORTED.error("%s is not supported here", node.getKind());
    } else if (!withinConstant && RexConstants.isFixed(call)) {
      return new Scalar.Once(forConstants().call(call));
    } else {
      return call(call);
    }
  }

  List<Scalar> lowerAll(List<RexNode> nodes) {
    return nodes.stream().map(this::lower).toList();
  }

  /** Returns a lowering that adds no {@link Scalar.Once}, as the caller caches the values. */
  ScalarLowering forConstants() {
    return withinConstant ? this : new ScalarLowering(rexBuilder, bodies, true);
  }

  PlanNode.Correlated rowsOf(RexCall call) {
    Subquery subquery = (Subquery) call.getOperator();
    return new PlanNode.Correlated(
        bodies.apply(subquery.body()),
        lowerAll(subquery.captured(call)),
        subquery.variables().stream().map(Variable::getIndex).toList());
  }

  private Scalar call(RexCall call) {
    List<RexNode> operands = call.getOperands();
    if (call.getOperator() instanceof Subquery subquery) {
      return subquery(subquery, call);
    } else if (call.getOperator() instanceof LookupKeys) {
      // This call only tells a read which keys to fetch. The lookup join tests the real
      // condition on each row, so here it can count as true.
      return new Scalar.Constant(true);
    } else if (call.getOperator().equals(RingOperators.IN_LIST)) {
      return new Scalar.InArray(lower(operands.get(0)), lower(operands.get(1)));
    } else if (call.getOperator().equals(RingOperators.IN_TUPLES)) {
      List<List<Scalar>> pairs = Lists.partition(lowerAll(operands), 2);
      return new Scalar.InColumns(
          pairs.stream().map(pair -> pair.get(0)).toList(),
          pairs.stream().map(pair -> pair.get(1)).toList());
    } else if (call.getOperator().equals(RingOperators.AS_STORED)) {
      return storedForm(operands.get(0), operands.get(1).getType());
    }
    SqlKind kind = call.getKind();
    return switch (kind) {
      case AND -> new Scalar.And(lowerAll(operands));
      case OR -> new Scalar.Or(InListLowering.alternatives(operands, this));
      case NOT -> new Scalar.Not(lower(operands.get(0)));
      case IS_NULL, IS_NOT_NULL ->
          new Scalar.Is(lower(operands.get(0)), null, kind == SqlKind.IS_NOT_NULL);
      case IS_TRUE, IS_NOT_TRUE ->
          new Scalar.Is(lower(operands.get(0)), true, kind == SqlKind.IS_NOT_TRUE);
      case IS_FALSE, IS_NOT_FALSE ->
          new Scalar.Is(lower(operands.get(0)), false, kind == SqlKind.IS_NOT_FALSE);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          compare(operands, Relations.of(kind), false);
      case IS_DISTINCT_FROM -> compare(operands, Relation.NOT_EQUAL, true);
      case IS_NOT_DISTINCT_FROM -> compare(operands, Relation.EQUAL, true);
      case SEARCH -> lower(RexUtil.expandSearch(rexBuilder, null, call));
      case CASE -> firstCase(call);
      case CAST, SAFE_CAST ->
          new Scalar.Convert(
              lower(operands.get(0)),
              Domain.of(call.getType()),
              Casts.converter(operands.get(0).getType(), call.getType()),
              kind == SqlKind.SAFE_CAST);
      case ROW -> new Scalar.Row(List.copyOf(call.getType().getFieldNames()), lowerAll(operands));
      default -> function(call);
    };
  }

  private Scalar subquery(Subquery subquery, RexCall call) {
    PlanNode.Correlated rows = rowsOf(call);
    List<Scalar> compared = lowerAll(subquery.compared(call));
    if (subquery.use() instanceof SqlQuantifyOperator some
        && some.getKind() == SqlKind.SOME
        && some.comparisonKind != SqlKind.EQUALS) {
      List<RelDataTypeField> columns = subquery.body().getRowType().getFieldList();
      if (columns.size() != 1) {
        throw SqlState.UNSUPPORTED.error(
            "%s ANY or ALL takes only one column", some.comparisonKind.sql);
      }
      return new Scalar.Some(
          compared.get(0),
          Relations.of(some.comparisonKind),
          rows,
          Orderings.of(columns.get(0).getType()));
    }
    Question question =
        switch (subquery.use().getKind()) {
          case SCALAR_QUERY -> Question.VALUE;
          case EXISTS -> Question.EXISTS;
          case UNIQUE -> Question.UNIQUE;
          case IN, SOME -> Question.IN;
          default ->
              throw SqlState.UNSUPPORTED.error(
                  "A subquery under %s is not supported", subquery.use());
        };
    return new Scalar.OfSubquery(question, rows, compared);
  }

  private Scalar compare(List<RexNode> sides, Relation relation, boolean nullSafe) {
    RelDataType type = types.comparisonType(sides.get(0).getType(), sides.get(1).getType());
    return new Scalar.Compare(
        lowerAs(sides.get(0), type),
        relation,
        lowerAs(sides.get(1), type),
        Orderings.of(type),
        nullSafe);
  }

  private Scalar firstCase(RexCall call) {
    List<Scalar> parts = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      parts.add(
          RexUtil.isCasePredicate(call, parts.size())
              ? lower(operand)
              : lowerAs(operand, call.getType()));
    }
    return new Scalar.Case(parts);
  }

  private Scalar storedForm(RexNode constant, RelDataType column) {
    // A write converts the raw argument, not one cast to its inferred type, so do the same here.
    Scalar input =
        constant instanceof RexArgument argument
            ? new Scalar.Variable(argument.getIndex())
            : lower(constant);
    return new Scalar.Convert(
        input,
        Domain.OTHER,
        requireNonNull(StoredForm.of(types, column, constant.getType())).converter(),
        false);
  }

  private Scalar function(RexCall call) {
    Routine routine = Library.find(call.getOperator().getName());
    if (routine == null) {
      return converted(
          CalciteBridge.lower(call, this, rexBuilder),
          CalciteBridge.resultType(call, types),
          call.getType());
    }
    Binding binding = routine.bind(types, RexUtil.types(call.getOperands()));
    List<Scalar> inputs = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      inputs.add(lowerAs(operand, binding.parameters().get(inputs.size())));
    }
    return converted(
        new Scalar.Call(
            routine.getName(),
            binding.body(),
            inputs,
            routine.isDeterministic() && call.getOperator().isDeterministic()),
        binding.result(),
        call.getType());
  }

  private Scalar lowerAs(RexNode node, RelDataType type) {
    return converted(lower(node), node.getType(), type);
  }

  private static Scalar converted(Scalar input, RelDataType from, RelDataType to) {
    return Casts.isUnchanged(from, to)
        ? input
        : new Scalar.Convert(input, Domain.of(to), Casts.converter(from, to), false);
  }
}

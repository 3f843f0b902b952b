package io.ringsql.adapter.plan.summary;

import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.PlanningThread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a part of a query computes what a part of a summary's definition does. Constants
 * are compared by value, since the query's are mostly arguments. It may miss a match, but never
 * finds a false one.
 */
record Sameness(Premises premises, RexBuilder builder) {
  boolean of(RexNode one, RexNode other) {
    PlanningThread.checkpoint();
    if (!ofTypes(one.getType(), other.getType())) {
      return false;
    } else if (RexConstants.isFixed(one) && RexConstants.isFixed(other)) {
      return one.equals(other)
          || (Domain.of(one.getType()) != Domain.SYMBOL && ofValues(one, other));
    } else if (one instanceof RexInputRef field && other instanceof RexInputRef otherField) {
      return field.getIndex() == otherField.getIndex();
    } else if (one instanceof RexFieldAccess access && other instanceof RexFieldAccess second) {
      return access.getField().getIndex() == second.getField().getIndex()
          && of(access.getReferenceExpr(), second.getReferenceExpr());
    } else if (one instanceof RexCall call && other instanceof RexCall otherCall) {
      return ofCalls(call, otherCall);
    }
    return one.equals(other);
  }

  /** The names of a row's fields matter, since they show in its JSON. */
  private static boolean ofTypes(RelDataType one, RelDataType other) {
    return Casts.isUnchanged(one, other) && fieldNames(one).equals(fieldNames(other));
  }

  private static List<String> fieldNames(RelDataType type) {
    List<String> names = new ArrayList<>(type.isStruct() ? type.getFieldNames() : List.of());
    RingTypeFactory.parts(type).forEach(part -> names.addAll(fieldNames(part)));
    return names;
  }

  boolean ofAll(List<RexNode> some, List<RexNode> others) {
    // Constants come last, so that their values are asked for only if all else is the same.
    return some.size() == others.size()
        && IntStream.range(0, some.size())
            .boxed()
            .sorted(Comparator.comparing(i -> RexConstants.isFixed(some.get(i))))
            .allMatch(i -> of(some.get(i), others.get(i)));
  }

  boolean isAmong(RexNode one, List<RexNode> others) {
    return others.stream().anyMatch(other -> of(one, other));
  }

  boolean ofOptional(@Nullable RexNode one, @Nullable RexNode other) {
    return one == null ? other == null : other != null && of(one, other);
  }

  boolean ofMeasures(Measure one, Measure other) {
    return haveOneFunction(one.call(), other.call())
        && ofAll(one.arguments(), other.arguments())
        && ofAll(one.orderKeys(), other.orderKeys())
        && ofOptional(one.filter(), other.filter());
  }

  boolean ofPlans(RelNode one, RelNode other) {
    return one.getClass() == other.getClass()
        && one.getVariablesSet().equals(other.getVariablesSet())
        && one.getInputs().size() == other.getInputs().size()
        && IntStream.range(0, one.getInputs().size())
            .allMatch(i -> ofPlans(one.getInput(i), other.getInput(i)))
        && ofSteps(one, other);
  }

  private boolean ofSteps(RelNode one, RelNode other) {
    if (one instanceof TableRead read && other instanceof TableRead second) {
      return read.table().equals(second.table()) && read.selectors().equals(second.selectors());
    } else if (one instanceof Project project && other instanceof Project second) {
      return ofAll(project.getProjects(), second.getProjects());
    } else if (one instanceof Filter filter && other instanceof Filter second) {
      return of(filter.getCondition(), second.getCondition());
    } else if (one instanceof Join join && other instanceof Join second) {
      return join.getJoinType() == second.getJoinType()
          && one instanceof LogicalJoin
          && of(join.getCondition(), second.getCondition());
    } else if (one instanceof Sort sort && other instanceof Sort second) {
      return sort.getCollation().equals(second.getCollation())
          && ofCounts(sort.fetch, second.fetch)
          && ofCounts(sort.offset, second.offset);
    } else if (one instanceof Aggregate aggregate && other instanceof Aggregate second) {
      return aggregate.getGroupSet().equals(second.getGroupSet())
          && aggregate.getGroupSets().equals(second.getGroupSets())
          && aggregate.getAggCallList().equals(second.getAggCallList());
    } else if (one instanceof ViewBarrier) {
      return true;
    } else if (one instanceof SetOp operation && other instanceof SetOp second) {
      return operation.all == second.all;
    } else if (one instanceof Correlate join && other instanceof Correlate second) {
      return join.getJoinType() == second.getJoinType();
    } else if (one instanceof Uncollect unnest && other instanceof Uncollect second) {
      return unnest.withOrdinality == second.withOrdinality
          && one.getRowType().equalsSansFieldNames(other.getRowType());
    }
    return one instanceof Values && one.deepEquals(other);
  }

  private boolean ofCalls(RexCall one, RexCall other) {
    ValueList list = ValueList.of(one);
    ValueList otherList = ValueList.of(other);
    if (list != null && otherList != null) {
      if (!of(list.subject(), otherList.subject())) {
        return false;
      }
      Function<Occasion, Set<@Nullable Object>> values = list.values(premises);
      Function<Occasion, Set<@Nullable Object>> others = otherList.values(premises);
      return premises.ask(occasion -> values.apply(occasion).equals(others.apply(occasion)));
    } else if (one.getClass() != other.getClass()) {
      return false;
    } else if (one instanceof RexSubQuery subquery
        && !ofPlans(subquery.rel, ((RexSubQuery) other).rel)) {
      return false;
    } else if (one instanceof RexOver over && !ofWindows(over, (RexOver) other)) {
      return false;
    }
    return (one.getOperator().equals(other.getOperator())
            && ofAll(one.getOperands(), other.getOperands()))
        || (one.isA(SqlKind.BINARY_COMPARISON)
            && one.getKind() == other.getKind().reverse()
            && ofAll(one.getOperands(), Lists.reverse(other.getOperands())));
  }

  private static boolean ofWindows(RexOver one, RexOver other) {
    // A definition has no arguments, so a window that has some is never equal to one of its own.
    return one.isDistinct() == other.isDistinct()
        && one.ignoreNulls() == other.ignoreNulls()
        && one.getWindow().equals(other.getWindow());
  }

  private static boolean haveOneFunction(AggregateCall one, AggregateCall other) {
    return one.getAggregation().equals(other.getAggregation())
        && one.isDistinct() == other.isDistinct()
        && one.ignoreNulls() == other.ignoreNulls()
        && directions(one).equals(directions(other));
  }

  private static List<RelFieldCollation> directions(AggregateCall call) {
    return call.getCollation().getFieldCollations().stream()
        .map(key -> key.withFieldIndex(0))
        .toList();
  }

  /** A LIMIT may be any kind of number. */
  private boolean ofCounts(@Nullable RexNode one, @Nullable RexNode other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    return RexConstants.isFixed(one)
        && RexConstants.isFixed(other)
        && ofValues(
            one, other, (left, right) -> String.valueOf(left).equals(String.valueOf(right)));
  }

  private boolean ofValues(RexNode one, RexNode other) {
    return ofValues(one, other, Objects::equals);
  }

  private boolean ofValues(
      RexNode one, RexNode other, BiPredicate<@Nullable Object, @Nullable Object> areEqual) {
    Function<Occasion, @Nullable Object> value = premises.valueOf(one);
    Function<Occasion, @Nullable Object> second = premises.valueOf(other);
    return premises.ask(occasion -> areEqual.test(value.apply(occasion), second.apply(occasion)));
  }

  /** Says whether each row that passes all of {@code known} passes {@code condition} too. */
  boolean follows(RexNode condition, List<RexNode> known) {
    return isAmong(condition, known)
        || known.stream()
            .anyMatch(each -> rulesOutNull(each, condition) || allValuesPass(each, condition));
  }

  private boolean rulesOutNull(RexNode known, RexNode condition) {
    return condition.isA(SqlKind.IS_NOT_NULL)
        && (known.isA(SqlKind.ORDER_COMPARISON)
            || known.isA(SqlKind.EQUALS)
            || known.isA(SqlKind.NOT_EQUALS))
        && ((RexCall) known)
            .getOperands().stream()
                .anyMatch(
                    side -> of(Widening.strip(side), ((RexCall) condition).getOperands().get(0)));
  }

  private boolean allValuesPass(RexNode known, RexNode condition) {
    ValueList list = ValueList.of(known);
    if (list == null || Substitution.hasSpellings(list.subject().getType())) {
      return false;
    }
    Substitution bySubject = new Substitution(this);
    bySubject.add(list.subject(), new RexInputRef(0, list.subject().getType()));
    RexNode test = bySubject.apply(condition);
    if (test == null
        || Trees.contains(
            test, part -> part instanceof RexSubQuery || part instanceof RexCorrelVariable)) {
      return false;
    }
    Expression passes = premises.compile(test);
    Function<Occasion, Set<@Nullable Object>> values = list.values(premises);
    return premises.ask(
        occasion ->
            values.apply(occasion).stream()
                .allMatch(
                    value ->
                        value == null || passes.holds(new Object[] {value}, occasion.values())));
  }
}

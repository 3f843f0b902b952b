package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.ringsql.adapter.parse.shape.Shape;
import io.ringsql.adapter.parse.syntax.ContainsSyntax;
import io.ringsql.adapter.type.Domain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Normalizes comparisons, logical operators and CASE into what {@link Conditions} builds. */
final class ConditionCalls {
  private static final Set<String> LIFTED_LISTS = Set.of(Shape.LIST_ITEMS, Shape.TUPLE_COLUMNS);

  private final UnaryOperator<SqlNode> normalizer;

  ConditionCalls(UnaryOperator<SqlNode> normalizer) {
    this.normalizer = normalizer;
  }

  /** Returns null for any other call, and for a comparison with the rows of a subquery. */
  @Nullable SqlNode normalize(SqlCall call) {
    SqlOperator operator = call.getOperator();
    if (ContainsSyntax.testsCollection(call)) {
      boolean ofKeys = operator.equals(ContainsSyntax.CONTAINS_KEY);
      return construct(
          call,
          call.getOperandList(),
          (builder, operands) ->
              Conditions.contains(builder, operands.get(0), ofKeys, operands.get(1)));
    }
    return switch (call.getKind()) {
      case AND -> construct(call, chain(call), Conditions::and);
      case OR -> construct(call, chain(call), Conditions::or);
      case NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          construct(
              call,
              call.getOperandList(),
              (builder, operands) -> Conditions.test(builder, operator, operands.get(0)));
      case IS_NULL, IS_NOT_NULL -> nullTest(call);
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          comparison(call);
      case BETWEEN -> between(call, (SqlBetweenOperator) operator);
      case IN, NOT_IN, SOME, ALL ->
          call.operand(1) instanceof SqlNodeList items ? quantified(call, items) : null;
      case OVERLAPS ->
          construct(
              call,
              call.getOperandList(),
              (builder, operands) ->
                  Conditions.overlaps(builder, operands.get(0), operands.get(1)));
      case CASE -> choice((SqlCase) call);
      default -> null;
    };
  }

  private SqlNode construct(SqlCall call, List<SqlNode> operands, Construct.Builder builder) {
    return new Construct(call.getOperator().getName(), builder)
        .createCall(call.getParserPosition(), normalizeAll(operands));
  }

  /** Makes a construct that compares its operands with each other. */
  private SqlNode comparing(SqlCall call, List<SqlNode> operands, Construct.Builder builder) {
    return new Construct(call.getOperator().getName(), builder)
        .createCall(call.getParserPosition(), TokenCalls.withKeyTypes(normalizeAll(operands)));
  }

  /** Lists the terms of a chain of AND or OR, which the parser nests as deep as it is long. */
  private static List<SqlNode> chain(SqlCall call) {
    List<SqlNode> terms = new ArrayList<>();
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(call));
    while (!pending.isEmpty()) {
      SqlNode node = pending.pop();
      if (node.getKind() == call.getKind()) {
        Lists.reverse(((SqlCall) node).getOperandList()).forEach(pending::push);
      } else {
        terms.add(node);
      }
    }
    return terms;
  }

  private SqlNode nullTest(SqlCall call) {
    SqlOperator standard =
        call.getKind() == SqlKind.IS_NULL
            ? SqlStdOperatorTable.IS_NULL
            : SqlStdOperatorTable.IS_NOT_NULL;
    return construct(
        call,
        call.getOperandList(),
        (builder, operands) -> Conditions.testNull(builder, standard, operands.get(0)));
  }

  private SqlNode comparison(SqlCall call) {
    SqlOperator standard = RelOptUtil.op(call.getKind(), call.getOperator());
    return comparing(
        call,
        call.getOperandList(),
        (builder, operands) ->
            Conditions.compare(builder, standard, operands.get(0), operands.get(1)));
  }

  private SqlNode between(SqlCall call, SqlBetweenOperator operator) {
    return comparing(
        call,
        call.getOperandList(),
        (builder, operands) -> {
          RexNode within =
              Conditions.between(builder, operands.get(0), operands.get(1), operands.get(2));
          if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
            within =
                Conditions.or(
                    builder,
                    List.of(
                        within,
                        Conditions.between(
                            builder, operands.get(0), operands.get(2), operands.get(1))));
          }
          return operator.isNegated() ? Conditions.not(builder, within) : within;
        });
  }

  /** Holding for all items is failing for none. */
  private SqlNode quantified(SqlCall call, SqlNodeList items) {
    boolean forAll = call.getKind() == SqlKind.NOT_IN || call.getKind() == SqlKind.ALL;
    SqlKind comparison = SqlKind.EQUALS;
    if (call.getOperator() instanceof SqlQuantifyOperator quantifier) {
      comparison = forAll ? quantifier.comparisonKind.negateNullSafe() : quantifier.comparisonKind;
    }
    SqlOperator operator = RelOptUtil.op(comparison, SqlStdOperatorTable.EQUALS);
    SqlCall lifted =
        comparison == SqlKind.EQUALS
                && items.size() == 1
                && items.get(0) instanceof SqlCall only
                && LIFTED_LISTS.contains(only.getOperator().getName())
            ? only
            : null;
    List<SqlNode> all = new ArrayList<>(lifted == null ? items : lifted.getOperandList());
    all.add(0, call.operand(0));
    return comparing(
        call,
        all,
        (builder, operands) -> {
          RexNode value = operands.get(0);
          List<RexNode> listed = operands.subList(1, operands.size());
          RexNode any;
          if (lifted != null && lifted.getOperator().getName().equals(Shape.TUPLE_COLUMNS)) {
            any = Conditions.inTuples(builder, value, listed);
          } else if (lifted != null && Domain.of(listed.get(0).getType()) == Domain.LIST) {
            any = Conditions.inArray(builder, value, listed.get(0));
          } else if (isArrayText(call, items)) {
            RelDataType element =
                Domain.of(value.getType()) == Domain.NULL
                    ? listed.get(0).getType()
                    : value.getType();
            RexNode array =
                builder.cast(
                    listed.get(0),
                    builder
                        .types()
                        .createArrayType(
                            builder.types().createTypeWithNullability(element, true), -1),
                    false);
            any = Conditions.any(builder, operator, value, List.of(array));
          } else if (call.getOperator() instanceof SqlQuantifyOperator) {
            any =
                Conditions.any(
                    builder,
                    operator,
                    value,
                    Conditions.asArrayIfUntyped(builder, operator, value, listed));
          } else {
            any = Conditions.any(builder, operator, value, listed);
          }
          return forAll ? Conditions.not(builder, any) : any;
        });
  }

  /** Says whether ANY or ALL has an array that is written as <code>'{1,2}'</code>. */
  private static boolean isArrayText(SqlCall call, SqlNodeList items) {
    return call.getOperator() instanceof SqlQuantifyOperator
        && items.size() == 1
        && items.get(0) instanceof SqlCharStringLiteral text
        && text.getValueAs(String.class).stripLeading().startsWith("{");
  }

  private SqlNode choice(SqlCase call) {
    SqlNode subject = sharedSubject(call.getWhenOperands());
    List<SqlNode> operands = new ArrayList<>();
    for (int i = 0; i < call.getWhenOperands().size(); i++) {
      SqlNode condition = call.getWhenOperands().get(i);
      operands.add(subject == null ? condition : ((SqlCall) condition).operand(1));
      operands.add(call.getThenOperands().get(i));
    }
    operands.add(requireNonNull(call.getElseOperand()));
    Construct.Builder builder = Conditions::firstCase;
    if (subject != null) {
      operands.add(0, subject);
      builder = (rexBuilder, parts) -> rexBuilder.apply("SWITCH", parts.toArray(RexNode[]::new));
    }
    return new Construct(subject == null ? "CASE" : "SWITCH", "case", builder)
        .createCall(call.getParserPosition(), normalizeAll(operands));
  }

  /**
   * The parser repeats the x of {@code CASE x WHEN} in each condition. It must be computed once.
   */
  private static @Nullable SqlNode sharedSubject(List<SqlNode> conditions) {
    if (conditions.size() < 2
        || !conditions.stream().allMatch(condition -> condition.getKind() == SqlKind.EQUALS)) {
      return null;
    }
    SqlNode subject = ((SqlCall) conditions.get(0)).operand(0);
    boolean shared =
        conditions.stream().allMatch(condition -> ((SqlCall) condition).operand(0) == subject);
    return shared && subject instanceof SqlCall && subject.getKind() != SqlKind.ROW
        ? subject
        : null;
  }

  private List<SqlNode> normalizeAll(List<SqlNode> operands) {
    return operands.stream().map(normalizer).toList();
  }
}

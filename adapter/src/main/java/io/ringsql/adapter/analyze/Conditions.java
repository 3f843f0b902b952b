package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.function.ArrayFunctions;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Builds conditions out of the few forms that pushdown reads: comparisons, AND, OR and NOT. */
final class Conditions {
  private Conditions() {}

  /**
   * Compares values in their common type, and a row constructor field by field, unless it meets a
   * column. As in PostgreSQL, a column's row is one value, and so it can be looked up as a key.
   */
  static RexNode compare(
      RingRexBuilder builder, SqlOperator operator, RexNode left, RexNode right) {
    if (left.getType().isStruct()
        && right.getType().isStruct()
        && left.getType().getFieldCount() == right.getType().getFieldCount()
        && (left.isA(SqlKind.ROW) || right.isA(SqlKind.ROW))
        && !left.isA(SqlKind.INPUT_REF)
        && !right.isA(SqlKind.INPUT_REF)) {
      return compareRows(builder, operator, fields(builder, left), fields(builder, right));
    }
    RexNode second = operand(builder, operator, right, left);
    return compareValues(builder, operator, operand(builder, operator, left, second), second);
  }

  private static RexNode operand(
      RingRexBuilder builder, SqlOperator operator, RexNode node, RexNode other) {
    RexNode stored = ComparedConstants.beside(builder, node, other);
    boolean matchesNull =
        operator.getKind() == SqlKind.IS_DISTINCT_FROM
            || operator.getKind() == SqlKind.IS_NOT_DISTINCT_FROM;
    return matchesNull ? ComparedConstants.emptyAsNull(builder, stored, other) : stored;
  }

  private static RexNode compareValues(
      RingRexBuilder builder, SqlOperator operator, RexNode left, RexNode right) {
    RelDataType type = builder.types().comparisonType(left.getType(), right.getType());
    if (Domain.of(type).isJson()) {
      return compareJson(
          builder, operator, builder.coerce(left, type), builder.coerce(right, type));
    } else if (SqlKind.ORDER_COMPARISON.contains(operator.getKind())
        && RingTypeFactory.isDuration(type)) {
      // As text, 2h would be more than 10h.
      type = builder.types().typeFor(Domain.INTERVAL, true);
    } else if (left.isA(SqlKind.ROW) && right.isA(SqlKind.INPUT_REF)) {
      // The first type names the fields, and a column that is cast to other names is no key.
      type = builder.types().comparisonType(right.getType(), left.getType());
    }
    RexNode comparison =
        builder.plainCall(
            operator, List.of(builder.coerce(left, type), builder.coerce(right, type)));
    // Calcite's metadata refuses a plan that compares with NULL (CALCITE-7598).
    boolean isUnknown =
        comparison.getType().isNullable()
            && (RexLiteral.isNullLiteral(left) || RexLiteral.isNullLiteral(right));
    return isUnknown ? builder.makeNullLiteral(comparison.getType()) : comparison;
  }

  /** Compares through a function, since a store or a hash table would compare the text. */
  private static RexNode compareJson(
      RingRexBuilder builder, SqlOperator operator, RexNode left, RexNode right) {
    if (Domain.of(left.getType()) == Domain.JSON) {
      throw Orderings.jsonHasNone();
    }
    return builder.plainCall(
        operator,
        SqlKind.ORDER_COMPARISON.contains(operator.getKind())
            ? List.of(
                builder.apply("$JSONB_COMPARE", left, right),
                builder.makeExactLiteral(BigDecimal.ZERO))
            : List.of(builder.apply("$JSONB_KEY", left), builder.apply("$JSONB_KEY", right)));
  }

  static RexNode and(RingRexBuilder builder, List<RexNode> operands) {
    return connect(builder, SqlStdOperatorTable.AND, operands);
  }

  static RexNode or(RingRexBuilder builder, List<RexNode> operands) {
    return connect(builder, SqlStdOperatorTable.OR, operands);
  }

  static RexNode not(RingRexBuilder builder, RexNode operand) {
    return test(builder, SqlStdOperatorTable.NOT, operand);
  }

  /** Applies an operator to a truth value. */
  static RexNode test(RingRexBuilder builder, SqlOperator operator, RexNode operand) {
    return builder.plainCall(operator, List.of(truth(builder, operand)));
  }

  /** A row IS NULL if all its fields are, and IS NOT NULL if none is. */
  static RexNode testNull(RingRexBuilder builder, SqlOperator operator, RexNode operand) {
    List<RexNode> tested =
        operand.getType().isStruct() ? fields(builder, operand) : List.of(operand);
    return and(
        builder,
        tested.stream().map(field -> builder.plainCall(operator, List.of(field))).toList());
  }

  static RexNode between(RingRexBuilder builder, RexNode value, RexNode lower, RexNode upper) {
    return and(
        builder,
        List.of(
            compare(builder, SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, lower),
            compare(builder, SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, upper)));
  }

  /** Compares a value with the items of a list, or with the elements of an array that is alone. */
  static RexNode any(
      RingRexBuilder builder, SqlOperator operator, RexNode value, List<RexNode> items) {
    boolean isIn = operator.getKind() == SqlKind.EQUALS;
    if (items.size() == 1
        && Domain.of(items.get(0).getType()) == Domain.LIST
        && (Domain.of(value.getType()) != Domain.LIST
            || holdsListsLike(items.get(0).getType(), value.getType()))) {
      return isIn
          ? inArray(builder, value, items.get(0))
          : builder.apply(ArrayFunctions.ANY + operator.getName(), value, items.get(0));
    } else if (isIn && !value.getType().isStruct() && !RexUtil.isDeterministic(value)) {
      // Each comparison would draw its own value.
      return inArray(builder, value, builder.apply("ARRAY", items.toArray(RexNode[]::new)));
    }
    return or(
        builder, items.stream().map(item -> compare(builder, operator, value, item)).toList());
  }

  /** As in PostgreSQL, the parameter of {@code x = ANY (?)} is described as an array. */
  static List<RexNode> asArrayIfUntyped(
      RingRexBuilder builder, SqlOperator operator, RexNode value, List<RexNode> items) {
    boolean takesArray =
        operator.getKind() == SqlKind.EQUALS
            && items.size() == 1
            && items.get(0) instanceof RexDynamicParam parameter
            && Domain.of(parameter.getType()) == Domain.NULL
            && !EnumSet.of(Domain.NULL, Domain.LIST, Domain.ROW)
                .contains(Domain.of(value.getType()));
    return takesArray
        ? List.of(
            builder.coerce(items.get(0), builder.types().createArrayType(value.getType(), -1)))
        : items;
  }

  /**
   * Looks for a row among tuples that are given as an array for each column. Parameters that are
   * not set yet make no arrays, and the failure has their types inferred from the verbatim text.
   */
  static RexNode inTuples(RingRexBuilder builder, RexNode row, List<RexNode> arrays) {
    if (!row.isA(SqlKind.ROW)
        || row.getType().getFieldCount() != arrays.size()
        || !arrays.stream()
            .allMatch(
                array ->
                    array instanceof RexDynamicParam
                        && Domain.of(array.getType()) == Domain.LIST)) {
      throw SqlState.TYPE_MISMATCH.error("The listed tuples do not fit what is looked for");
    }
    List<RexNode> pairs = new ArrayList<>();
    for (RexNode field : fields(builder, row)) {
      pairs.addAll(((RexCall) inArray(builder, field, arrays.get(pairs.size() / 2))).getOperands());
    }
    return builder.plainCall(RingOperators.IN_TUPLES, pairs);
  }

  /** The operands are pairs of a condition and a result, and then the result if none holds. */
  static RexNode firstCase(RingRexBuilder builder, List<RexNode> given) {
    IntPredicate isResult = i -> i % 2 == 1 || i == given.size() - 1;
    List<RexNode> operands = ComparedConstants.withTextAsArrays(builder, given, isResult);
    RelDataType type =
        IntStream.range(0, operands.size())
            .filter(isResult)
            .mapToObj(i -> operands.get(i).getType())
            .reduce((left, right) -> builder.types().commonType("CASE", left, right))
            .orElseThrow();
    List<RexNode> converted = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      converted.add(
          isResult.test(i)
              ? builder.coerce(operands.get(i), type)
              : truth(builder, operands.get(i)));
    }
    return builder.makeCall(type, SqlStdOperatorTable.CASE, converted);
  }

  /** A period includes its start but not its end, unless they are the same instant. */
  static RexNode overlaps(RingRexBuilder builder, RexNode first, RexNode second) {
    List<RexNode> a = period(builder, first);
    List<RexNode> b = period(builder, second);
    return or(
        builder,
        List.of(
            compare(builder, SqlStdOperatorTable.EQUALS, a.get(0), b.get(0)),
            and(
                builder,
                List.of(
                    compare(builder, SqlStdOperatorTable.LESS_THAN, a.get(0), b.get(1)),
                    compare(builder, SqlStdOperatorTable.LESS_THAN, b.get(0), a.get(1))))));
  }

  private static List<RexNode> period(RingRexBuilder builder, RexNode row) {
    if (!row.getType().isStruct() || row.getType().getFieldCount() != 2) {
      throw SqlState.TYPE_MISMATCH.error("OVERLAPS compares two pairs of a start and an end");
    }
    RexNode start = fields(builder, row).get(0);
    RexNode endOrLength = fields(builder, row).get(1);
    RexNode end =
        Domain.of(endOrLength.getType()) == Domain.INTERVAL
            ? builder.apply("+", start, endOrLength)
            : endOrLength;
    RexNode reversed = compare(builder, SqlStdOperatorTable.GREATER_THAN, start, end);
    return List.of(
        builder.apply("LEAST", start, end),
        firstCase(
            builder,
            List.of(
                reversed,
                start,
                builder.plainCall(SqlStdOperatorTable.IS_NULL, List.of(start)),
                start,
                end)));
  }

  /** CQL's CONTAINS looks among a map's values, and CONTAINS KEY among its keys. */
  static RexNode contains(
      RingRexBuilder builder, RexNode collection, boolean ofKeys, RexNode sought) {
    Domain domain = Domain.of(collection.getType());
    if (domain == Domain.MAP) {
      return inArray(
          builder, sought, builder.apply(ofKeys ? "MAP_KEYS" : "MAP_VALUES", collection));
    } else if (domain == Domain.LIST && !ofKeys) {
      return inArray(builder, sought, collection);
    }
    throw SqlState.TYPE_MISMATCH.error(
        "%s, not %s",
        ofKeys ? "CONTAINS KEY takes a map" : "CONTAINS takes a list, a set or a map",
        RingTypeFactory.nameOf(collection.getType()));
  }

  /** Says whether {@code outer} has more levels of lists. An empty list may have any number. */
  private static boolean holdsListsLike(RelDataType outer, RelDataType value) {
    return Domain.of(outer) == Domain.LIST
        && (Domain.of(value) == Domain.LIST
            ? holdsListsLike(
                requireNonNull(outer.getComponentType()), requireNonNull(value.getComponentType()))
            : Domain.of(value) != Domain.NULL);
  }

  static RexNode inArray(RingRexBuilder builder, RexNode sought, RexNode elements) {
    RingTypeFactory types = builder.types();
    // Text is read as the type of the items, as it is in a comparison with one of them.
    RexNode array =
        RexConstants.isFixed(sought)
                || (Domain.of(sought.getType()) == Domain.TEXT
                    && !RingTypeFactory.isDuration(sought.getType()))
            ? ComparedConstants.asObjectName(builder, elements, sought.getType())
            : ComparedConstants.asStored(
                builder, elements, types.createArrayType(sought.getType(), -1));
    RelDataType element = requireNonNull(array.getType().getComponentType());
    RexNode value =
        RexConstants.isFixed(array) ? sought : ComparedConstants.asStored(builder, sought, element);
    RelDataType type = types.comparisonType(value.getType(), element);
    RexNode converted =
        builder.coerce(
            array, types.createArrayType(types.createTypeWithNullability(type, true), -1));
    return builder.plainCall(
        RingOperators.IN_LIST, List.of(builder.coerce(value, type), converted));
  }

  private static RexNode compareRows(
      RingRexBuilder builder, SqlOperator operator, List<RexNode> left, List<RexNode> right) {
    SqlKind kind = operator.getKind();
    if (!SqlKind.ORDER_COMPARISON.contains(kind)) {
      List<RexNode> pairs =
          IntStream.range(0, left.size())
              .mapToObj(i -> compare(builder, operator, left.get(i), right.get(i)))
              .toList();
      return kind == SqlKind.EQUALS || kind == SqlKind.IS_NOT_DISTINCT_FROM
          ? and(builder, pairs)
          : or(builder, pairs);
    }
    Limit.NESTING.check(left.size());
    SqlOperator strict =
        kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL
            ? SqlStdOperatorTable.LESS_THAN
            : SqlStdOperatorTable.GREATER_THAN;
    int last = left.size() - 1;
    RexNode rest = compare(builder, operator, left.get(last), right.get(last));
    for (int i = last - 1; i >= 0; i--) {
      RexNode tied =
          and(
              builder,
              List.of(
                  compare(builder, SqlStdOperatorTable.EQUALS, left.get(i), right.get(i)), rest));
      rest = or(builder, List.of(compare(builder, strict, left.get(i), right.get(i)), tied));
    }
    return rest;
  }

  private static List<RexNode> fields(RingRexBuilder builder, RexNode row) {
    if (row.isA(SqlKind.ROW)) {
      return ((RexCall) row).getOperands();
    }
    return IntStream.range(0, row.getType().getFieldCount())
        .mapToObj(i -> builder.makeFieldAccess(row, i))
        .toList();
  }

  private static RexNode connect(
      RingRexBuilder builder, SqlOperator operator, List<RexNode> operands) {
    List<RexNode> truths = operands.stream().map(operand -> truth(builder, operand)).toList();
    return truths.size() == 1
        ? truths.get(0)
        : builder.plainCall(operator, RexUtil.flatten(truths, operator));
  }

  private static RexNode truth(RingRexBuilder builder, RexNode operand) {
    if (Domain.of(operand.getType()).common(Domain.BOOLEAN) != Domain.BOOLEAN) {
      throw SqlState.TYPE_MISMATCH.error(
          "A condition must be BOOLEAN, not %s", RingTypeFactory.nameOf(operand.getType()));
    }
    return builder.coerce(operand, builder.types().typeFor(Domain.BOOLEAN, true));
  }
}

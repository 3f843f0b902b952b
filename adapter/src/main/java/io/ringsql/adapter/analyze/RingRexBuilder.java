package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RexLiterals;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.function.Binding;
import io.ringsql.adapter.type.function.CatalogCasts;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.jspecify.annotations.Nullable;

/** Builds row expressions by RingSQL's rules, also when it is Calcite that asks for one. */
final class RingRexBuilder extends RexBuilder {
  private static final int LAST_LITERAL_YEAR = 9999;

  private @Nullable QueryReferences references;

  RingRexBuilder(RingTypeFactory types) {
    this(types, null);
  }

  RingRexBuilder(RingTypeFactory types, @Nullable QueryReferences references) {
    super(types);
    this.references = references;
  }

  /** Returns null unless the query is that of a new view. */
  @Nullable QueryReferences references() {
    return references;
  }

  /** Analyzes a view that the query uses, whose references are its own. */
  <T> T withoutReferences(Supplier<T> analysis) {
    QueryReferences outer = references;
    references = null;
    try {
      return analysis.get();
    } finally {
      references = outer;
    }
  }

  RingTypeFactory types() {
    return (RingTypeFactory) typeFactory;
  }

  /** Converts an operand that the statement did not cast itself. */
  RexNode coerce(RexNode node, RelDataType type) {
    checkCoercion(node, type);
    return Casts.isUnchanged(node.getType(), type) ? node : cast(node, type, false);
  }

  /** A quoted constant may stand for a number, but stored text that meets one is a mistake. */
  void checkCoercion(RexNode node, RelDataType type) {
    Domain target = Domain.of(type);
    if (Domain.of(node.getType()) == Domain.TEXT
        && (target.isNumber() || target == Domain.BOOLEAN)
        && CatalogType.namedBy(node.getType()) == null
        && !RexConstants.isConstant(node)) {
      throw SqlState.TYPE_MISMATCH.error(
          "TEXT is used where %s is needed; add a CAST", RingTypeFactory.nameOf(type));
    }
  }

  /** A safe cast gives null where another fails. */
  RexNode cast(RexNode node, RelDataType type, boolean safe) {
    RelDataType target =
        typeFactory.createTypeWithNullability(type, safe || node.getType().isNullable());
    return makeCast(SqlParserPos.ZERO, target, node, true, safe);
  }

  /** Calls a routine of the library, which plans show as {@code operator}. */
  RexNode apply(Routine routine, SqlOperator operator, List<? extends RexNode> given) {
    List<RexNode> operands = ComparedConstants.inRoutine(this, routine.getName(), given);
    Binding binding = routine.bind(types(), RexUtil.types(operands));
    List<RexNode> converted = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      converted.add(coerce(operands.get(i), binding.parameters().get(i)));
    }
    return makeCall(binding.result(), operator, converted);
  }

  RexNode apply(String name, RexNode... operands) {
    Routine routine = requireNonNull(Library.find(name));
    return apply(routine, routine, List.of(operands));
  }

  /** Makes a call whose operands are already as it needs them. */
  RexNode plainCall(SqlOperator operator, List<? extends RexNode> operands) {
    return super.makeCall(SqlParserPos.ZERO, operator, operands);
  }

  @Override
  public RexNode makeCall(
      SqlParserPos position, SqlOperator operator, List<? extends RexNode> operands) {
    if (SqlKind.BINARY_COMPARISON.contains(operator.getKind()) && operands.size() == 2) {
      return Conditions.compare(this, operator, operands.get(0), operands.get(1));
    }
    Routine routine = operator.isAggregator() ? null : Library.find(operator.getName());
    return routine == null
        ? super.makeCall(position, operator, operands)
        : apply(routine, operator, operands);
  }

  @Override
  public RelDataType deriveReturnType(SqlOperator operator, List<? extends RexNode> operands) {
    Routine routine = operator.isAggregator() ? null : Library.find(operator.getName());
    return routine == null
        ? super.deriveReturnType(operator, operands)
        : routine.bind(types(), RexUtil.types(operands)).result();
  }

  @Override
  public RexNode makeCast(
      SqlParserPos position,
      RelDataType type,
      RexNode node,
      boolean matchNullability,
      boolean safe,
      RexLiteral format) {
    if (RexLiteral.isNullLiteral(node)) {
      return makeLiteral(null, type, SqlTypeName.NULL);
    } else if (node.getType().equals(type)) {
      return node;
    } else if (types().isPostgres() && CatalogCasts.covers(node.getType(), type)) {
      if (safe) {
        throw SqlState.UNSUPPORTED.error(
            "TRY_CAST does not take the types of pg_catalog. Use CAST, or TO_REGCLASS and its kin");
      }
      Routine routine = requireNonNull(Library.find(CatalogCasts.ROUTINE));
      return makeCall(type, routine, List.of(node, makeNullLiteral(type)));
    }
    if (references != null) {
      references.noteCast(node, type);
    }
    Casts.Converter converter = Casts.converter(node.getType(), type);
    RexNode folded =
        node instanceof RexLiteral literal && !safe ? fold(literal, converter, type) : null;
    if (folded != null && !(matchNullability && type.isNullable())) {
      return folded;
    }
    return makeAbstractCast(position, type, folded == null ? node : folded, safe);
  }

  /** Calcite would guard SUM with a COUNT, but our SUM is already null for an empty frame. */
  @Override
  public RexNode makeOver(
      SqlParserPos position,
      RelDataType type,
      SqlAggFunction function,
      List<RexNode> operands,
      List<RexNode> partitionKeys,
      ImmutableList<RexFieldCollation> orderKeys,
      RexWindowBound lower,
      RexWindowBound upper,
      RexWindowExclusion exclusion,
      boolean rows,
      boolean allowPartial,
      boolean nullWhenCountZero,
      boolean distinct,
      boolean ignoreNulls) {
    // Calcite overlooks that EXCLUDE can empty a frame.
    boolean nullable =
        type.isNullable()
            || (exclusion != RexWindowExclusion.EXCLUDE_NO_OTHER
                && function.getKind() != SqlKind.COUNT);
    return super.makeOver(
        position,
        typeFactory.createTypeWithNullability(type, nullable),
        function,
        operands,
        partitionKeys,
        orderKeys,
        lower,
        upper,
        exclusion,
        rows,
        allowPartial,
        false,
        distinct,
        ignoreNulls);
  }

  /** Text that is no value of the type fails at once. Any other cast fails only if it runs. */
  private @Nullable RexLiteral fold(
      RexLiteral literal, Casts.Converter converter, RelDataType type) {
    Object value = requireNonNull(RexLiterals.valueOf(literal));
    try {
      return literalOf(converter.apply(value, ZoneOffset.UTC), type);
    } catch (RingSqlException e) {
      if (value instanceof String) {
        throw e;
      }
      return null;
    }
  }

  /** Returns null for a value that Calcite has no literal for, or that may depend on the zone. */
  private @Nullable RexLiteral literalOf(Object value, RelDataType type) {
    if (value instanceof Number number && Numbers.isFinite(number)) {
      return Domain.of(type).isExact()
          ? makeExactLiteral(Numbers.toDecimal(number), type)
          : makeApproxLiteral(number.doubleValue(), type);
    } else if (value instanceof String text) {
      return makeLiteral(new NlsString(text, null, null), type, SqlTypeName.CHAR);
    } else if (value instanceof Boolean truth) {
      return makeLiteral(truth);
    } else if (value instanceof UUID id) {
      return makeLiteral(id, type, SqlTypeName.UUID);
    } else if (value instanceof LocalTime) {
      return makeLiteral(
          new TimeString(ValueText.format(value, ZoneOffset.UTC)), type, SqlTypeName.TIME);
    } else if (value instanceof LocalDate date && hasLiteral(date)) {
      return makeDateLiteral(new DateString(date.toString()));
    }
    return null;
  }

  private static boolean hasLiteral(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= LAST_LITERAL_YEAR;
  }
}

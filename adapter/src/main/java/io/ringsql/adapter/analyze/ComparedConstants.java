package io.ringsql.adapter.analyze;

import static io.ringsql.adapter.analyze.algebra.RexConstants.isConstant;
import static io.ringsql.adapter.analyze.algebra.RexConstants.isFixed;

import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.StoredForm;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Gives a constant that is compared with a column its {@link StoredForm}. Two constants, or two
 * columns, are compared as they are.
 */
final class ComparedConstants {
  private ComparedConstants() {}

  /** Returns what to compare with {@code other} in place of {@code node}. */
  static RexNode beside(RingRexBuilder builder, RexNode given, RexNode other) {
    RexNode node = asObjectName(builder, given, other.getType());
    return isFixed(other)
        ? CqlTerms.compared(builder, node, other.getType())
        : asStored(builder, node, other.getType());
  }

  /**
   * Looks up a text, or each in an array, that is compared with a {@code regclass} or its kin. An
   * object can be written in several ways.
   */
  static RexNode asObjectName(RingRexBuilder builder, RexNode node, RelDataType other) {
    if (CatalogType.namedBy(other) == null || !isConstant(node)) {
      return node;
    }
    RelDataType element = node.getType().getComponentType();
    RelDataType written = element == null ? node.getType() : element;
    return Domain.of(written) != Domain.TEXT || CatalogType.namedBy(written) != null
        ? node
        : builder.cast(
            node, element == null ? other : builder.types().createArrayType(other, -1), false);
  }

  /** Returns what to compare with a column of this type in place of {@code node}. */
  static RexNode asStored(RingRexBuilder builder, RexNode given, RelDataType column) {
    RexNode node = CqlTerms.compared(builder, given, column);
    if (node instanceof RexCall call && call.getOperator().equals(RingOperators.AS_STORED)) {
      return node;
    } else if (!isConstant(node)) {
      return node instanceof RexCall call ? inBranches(builder, call, column) : node;
    }
    RingTypeFactory types = builder.types();
    StoredForm form = StoredForm.of(types, column, node.getType());
    return form == null
        ? node
        : builder.makeCall(
            types.createTypeWithNullability(form.type(), node.getType().isNullable()),
            RingOperators.AS_STORED,
            List.of(node, builder.makeNullLiteral(column)));
  }

  /** Returns the operands of a routine, some of which it may compare with its first. */
  static List<RexNode> inRoutine(
      RingRexBuilder builder, String name, List<? extends RexNode> operands) {
    List<RexNode> compared = new ArrayList<>(operands);
    if (name.equals("COALESCE") || name.equals("||")) {
      return withTextAsArrays(builder, operands, place -> true);
    } else if (operands.size() < 2 || isFixed(operands.get(0))) {
      return compared;
    }
    RelDataType first = operands.get(0).getType();
    if (name.equals("ITEM") && Domain.of(first) == Domain.MAP) {
      compared.set(1, asStored(builder, operands.get(1), RingTypeFactory.parts(first).get(0)));
    } else if (name.equals("NULLIF")) {
      compared.set(1, asStored(builder, operands.get(1), first));
    } else if (name.equals("SWITCH")) {
      for (int i = 1; i < operands.size() - 1; i += 2) {
        compared.set(i, asStored(builder, operands.get(i), first));
      }
    }
    return compared;
  }

  /**
   * Where one of the values at some places is an array, reads constant text at the others as one.
   */
  static List<RexNode> withTextAsArrays(
      RingRexBuilder builder, List<? extends RexNode> operands, IntPredicate isValue) {
    List<RexNode> read = new ArrayList<>(operands);
    int[] places = IntStream.range(0, read.size()).filter(isValue).toArray();
    RelDataType array =
        Arrays.stream(places)
            .mapToObj(i -> read.get(i).getType())
            .filter(type -> Domain.of(type) == Domain.LIST)
            .findFirst()
            .orElse(null);
    for (int place : places) {
      RexNode value = read.get(place);
      if (array != null
          && Domain.of(value.getType()) == Domain.TEXT
          && RexConstants.isConstant(value)) {
        read.set(place, builder.cast(value, builder.types().combined(array), false));
      }
    }
    return read;
  }

  /** A collection that is not frozen stores an empty value as NULL. */
  static RexNode emptyAsNull(RingRexBuilder builder, RexNode node, RexNode other) {
    DataType stored = RingTypeFactory.dataType(other.getType());
    if (stored == null
        || !stored.isMultiCell()
        || stored instanceof StructType
        || !isFixed(node)
        || Domain.of(node.getType()) != Domain.of(other.getType())) {
      return node;
    }
    return Conditions.firstCase(
        builder,
        List.of(builder.apply("IS_EMPTY", node), builder.makeNullLiteral(node.getType()), node));
  }

  /** In {@code level = COALESCE(?, level)}, the parameter is compared with the column too. */
  private static RexNode inBranches(RingRexBuilder builder, RexCall call, RelDataType column) {
    boolean isCase = call.isA(SqlKind.CASE);
    if (!isCase && !call.getOperator().getName().equals("COALESCE")) {
      return call;
    }
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    for (int i = 0; i < operands.size(); i++) {
      if (!isCase || !RexUtil.isCasePredicate(call, i)) {
        RexNode written = Widening.strip(operands.get(i));
        RexNode stored = asStored(builder, written, column);
        if (!stored.equals(written) && Casts.isUnchanged(stored.getType(), call.getType())) {
          operands.set(i, stored);
        }
      }
    }
    return call.clone(call.getType(), operands);
  }
}

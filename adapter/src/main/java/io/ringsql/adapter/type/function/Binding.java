package io.ringsql.adapter.type.function;

import io.ringsql.adapter.type.runtime.Expression;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;

/**
 * An overload, chosen for some operand types.
 *
 * @param parameters the types that the operands must be converted to
 * @param body makes the expression for one call, from its converted operands
 */
public record Binding(
    List<RelDataType> parameters,
    RelDataType result,
    Function<List<Expression>, Expression> body) {}

package io.ringsql.adapter.plan.lower;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Runs the JSON functions on Calcite's own code. Each form of call is compiled to Java once in a
 * process. Only the call's keywords are compiled in. Its values are passed as arguments.
 */
final class CalciteBridge {
  private static final Pattern BRIDGED = Pattern.compile("JSON.*|IS (NOT )?JSON .*|FORMAT JSON");
  private static final Set<String> MAKE_JSON = Set.of("JSON_OBJECT", "JSON_ARRAY", "JSON_QUERY");
  private static final int MAX_COMPILED_BYTES = 8 << 20;
  private static final int CLASS_BYTES = 16 << 10;
  private static final int BYTES_PER_CHARACTER = 16;
  private static final Cache<String, Function1<DataContext, @Nullable Object[]>> COMPILED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_COMPILED_BYTES)
          .weigher((String form, Object code) -> CLASS_BYTES + BYTES_PER_CHARACTER * form.length())
          .build();

  private CalciteBridge() {}

  /** Returns the type of what {@link #lower} gives. RETURNING is left to our own casts. */
  static RelDataType resultType(RexCall call, RingTypeFactory types) {
    return call.getOperator().equals(SqlStdOperatorTable.JSON_VALUE)
        ? types.typeFor(Domain.TEXT, true)
        : call.getType();
  }

  static Scalar lower(RexCall call, ScalarLowering scalars, RexBuilder rexBuilder) {
    String name = call.getOperator().getName();
    RingTypeFactory types = (RingTypeFactory) rexBuilder.getTypeFactory();
    if (!BRIDGED.matcher(name).matches() || Domain.of(call.getType()) == Domain.LIST) {
      throw SqlState.UNSUPPORTED.error("%s is not supported", name);
    }
    RelDataTypeFactory.Builder inputType = types.builder();
    List<Scalar> inputs = new ArrayList<>();
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      Domain domain = Domain.of(operand.getType());
      if (domain == Domain.SYMBOL) {
        operands.add(operand);
        continue;
      }
      RelDataType type =
          isPassedAsText(domain)
              ? types.typeFor(Domain.TEXT, true)
              : types.createTypeWithNullability(operand.getType(), true);
      if (domain == Domain.ROW) {
        type = types.createTypeWithNullability(types.createSqlType(SqlTypeName.ANY), true);
      }
      RexNode reference = rexBuilder.makeInputRef(type, inputs.size());
      operands.add(
          isNestedJson(call, operand)
              ? rexBuilder.makeCall(SqlStdOperatorTable.JSON_TYPE_OPERATOR, reference)
              : reference);
      inputType.add("f" + inputs.size(), type);
      inputs.add(scalars.lower(operand));
    }
    RexCall form =
        call.clone(types.createTypeWithNullability(resultType(call, types), true), operands);
    Function1<DataContext, @Nullable Object[]> code = generate(form, inputType.build(), rexBuilder);
    return new Scalar.Call(
        name, compiled -> (row, context) -> run(name, code, compiled, row, context), inputs, true);
  }

  private static Function1<DataContext, @Nullable Object[]> generate(
      RexCall form, RelDataType inputType, RexBuilder rexBuilder) {
    try {
      return COMPILED.get(
          form + " " + form.getType() + " " + inputType,
          key -> RexExecutorImpl.getExecutable(rexBuilder, List.of(form), inputType).getFunction());
    } catch (RuntimeException e) {
      throw SqlState.UNSUPPORTED.error(
          e, "This form of %s is not supported", form.getOperator().getName());
    }
  }

  private static @Nullable Object run(
      String name,
      Function1<DataContext, @Nullable Object[]> code,
      List<Expression> inputs,
      @Nullable Object[] row,
      ExpressionContext context) {
    @Nullable Object[] arguments = new Object[inputs.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = forJson(inputs.get(i).evaluate(row, context), context.zone());
    }
    Object result;
    try {
      result = code.apply(DataContexts.of(Map.of("inputRecord", arguments)))[0];
    } catch (RuntimeException | StackOverflowError e) {
      throw SqlState.INVALID_DATA.error(e, "%s failed: %s", name, e.getMessage());
    }
    if (result instanceof String text) {
      Limit.VALUE_BYTES.check(text.length());
    }
    return result;
  }

  private static boolean isNestedJson(RexCall outer, RexNode operand) {
    return (outer.getOperator().equals(SqlStdOperatorTable.JSON_OBJECT)
            || outer.getOperator().equals(SqlStdOperatorTable.JSON_ARRAY))
        && makesJson(operand);
  }

  /** Says whether an expression's text is JSON already, and so is nested rather than quoted. */
  static boolean makesJson(RexNode node) {
    return Domain.of(node.getType()).isJson()
        || (node instanceof RexCall call && MAKE_JSON.contains(call.getOperator().getName()));
  }

  private static boolean isPassedAsText(Domain domain) {
    return domain == Domain.NULL
        || (domain.isScalar() && !domain.isNumber() && domain != Domain.BOOLEAN);
  }

  /** JSON has numbers, booleans, text, arrays and objects. Every other value becomes its text. */
  private static @Nullable Object forJson(@Nullable Object value, ZoneId zone) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>();
      list.forEach(element -> elements.add(forJson(element, zone)));
      return elements;
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, member) -> members.put(ValueText.format(key, zone), forJson(member, zone)));
      return members;
    } else if (value instanceof RowValue record) {
      for (int i = 0; i < record.names().size(); i++) {
        members.put(record.names().get(i), forJson(record.fields().get(i), zone));
      }
      return members;
    }
    boolean isText =
        value instanceof Temporal
            || value instanceof TemporalAmount
            || value instanceof UUID
            || value instanceof Bytes;
    return value != null && isText ? ValueText.format(value, zone) : value;
  }
}

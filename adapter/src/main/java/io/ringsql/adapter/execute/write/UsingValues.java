package io.ringsql.adapter.execute.write;

import io.ringsql.adapter.analyze.ddl.TimeToLive;
import io.ringsql.adapter.parse.statement.Using;
import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.util.OptionalInt;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The timestamp and time to live that a write's USING clause gives. */
record UsingValues(@Nullable SqlNode timestampNode, @Nullable SqlNode ttlNode) {
  static UsingValues of(Using using) {
    return new UsingValues(using.timestamp(), using.ttl());
  }

  /** Returns null without USING TIMESTAMP. */
  @Nullable Long timestamp(Invocation invocation) {
    return timestampNode == null
        ? null
        : (Long)
            Conversions.toStored(
                value(timestampNode, invocation), ScalarType.BIGINT, invocation.zone());
  }

  OptionalInt ttl(Invocation invocation) {
    return ttlNode == null
        ? OptionalInt.empty()
        : OptionalInt.of(TimeToLive.seconds(value(ttlNode, invocation)));
  }

  private static Object value(SqlNode node, Invocation invocation) {
    Object value =
        node instanceof SqlDynamicParam argument
            ? invocation.arguments().get(argument.getIndex())
            : ((SqlLiteral) node).bigDecimalValue();
    if (value == null) {
      throw SqlState.INVALID_ARGUMENT.error("A value in USING cannot be null");
    }
    return value;
  }
}

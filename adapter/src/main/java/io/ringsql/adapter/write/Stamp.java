package io.ringsql.adapter.write;

import io.ringsql.adapter.ddl.TimeToLive;
import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.statement.Using;
import io.ringsql.adapter.value.Conversions;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.util.OptionalInt;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The timestamp and time to live that a write's USING clause gives. */
record Stamp(@Nullable SqlNode timestampNode, @Nullable SqlNode ttlNode) {
  static Stamp of(Using using) {
    return new Stamp(using.timestamp(), using.ttl());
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

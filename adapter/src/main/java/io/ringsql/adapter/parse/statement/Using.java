package io.ringsql.adapter.parse.statement;

import io.ringsql.storage.error.SqlState;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A write's USING clause. Each value is a number or a parameter. */
public record Using(@Nullable SqlNode timestamp, @Nullable SqlNode ttl) {
  public static final Using NOTHING = new Using(null, null);

  public Using withTimestamp(SqlNode value) {
    if (timestamp != null) {
      throw SqlState.SYNTAX_ERROR.error("USING gives TIMESTAMP twice");
    }
    return new Using(value, ttl);
  }

  public Using withTtl(SqlNode value) {
    if (ttl != null) {
      throw SqlState.SYNTAX_ERROR.error("USING gives TTL twice");
    }
    return new Using(timestamp, value);
  }
}

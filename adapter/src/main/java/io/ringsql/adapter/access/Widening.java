package io.ringsql.adapter.access;

import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;

/** The casts that a comparison can look through. */
final class Widening {
  static final Set<DataType> INTEGERS =
      Set.of(ScalarType.TINYINT, ScalarType.SMALLINT, ScalarType.INT, ScalarType.BIGINT);

  private Widening() {}

  /** Says whether a cast never fails, cuts or reorders values. */
  static boolean holds(RelDataType from, RelDataType to) {
    Domain source = Domain.of(from);
    Domain target = Domain.of(to);
    return source == target
        || (source.isNumber() && source.common(target) == target)
        || (source == Domain.DATE && target == Domain.TIMESTAMP)
        || (source == Domain.TIMEUUID && target == Domain.UUID);
  }
}

package io.ringsql.adapter.analyze.algebra;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** The casts that a comparison can look through. */
public final class Widening {
  public static final Set<DataType> INTEGERS =
      Set.of(ScalarType.TINYINT, ScalarType.SMALLINT, ScalarType.INT, ScalarType.BIGINT);

  private Widening() {}

  /** Says whether a cast never fails, cuts or reorders values. */
  public static boolean holds(RelDataType from, RelDataType to) {
    Domain source = Domain.of(from);
    Domain target = Domain.of(to);
    if (source == target) {
      List<RelDataType> sources = RingTypeFactory.parts(from);
      List<RelDataType> targets = RingTypeFactory.parts(to);
      return sources.size() == targets.size()
          && IntStream.range(0, sources.size())
              .allMatch(i -> holds(sources.get(i), targets.get(i)));
    }
    return (source.isNumber() && source.common(target) == target)
        || (source == Domain.DATE && target.hasDate())
        || (source == Domain.TIMEUUID && target == Domain.UUID);
  }

  /** Returns what is under any such casts. */
  public static RexNode strip(RexNode node) {
    return node instanceof RexCall call
            && call.isA(SqlKind.CAST)
            && holds(call.getOperands().get(0).getType(), call.getType())
        ? strip(call.getOperands().get(0))
        : node;
  }
}

package io.ringsql.adapter.type.function;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/** A function or operator of the library, with all its overloads. */
public final class Routine extends SqlFunction {
  private final List<Overload> overloads;
  private final boolean deterministic;

  Routine(String name, List<Overload> overloads, boolean deterministic) {
    super(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.overloads = List.copyOf(overloads);
    this.deterministic = deterministic;
  }

  /** Chooses the overload that needs the least conversion, and of those the first defined. */
  public Binding bind(RingTypeFactory types, List<RelDataType> operands) {
    Binding best = null;
    int lowestCost = Integer.MAX_VALUE;
    for (Overload overload : overloads) {
      int cost = overload.cost(operands);
      Binding binding = cost < lowestCost ? overload.bind(types, operands) : null;
      if (binding != null) {
        best = binding;
        lowestCost = cost;
      }
    }
    if (best == null) {
      throw SqlState.TYPE_MISMATCH.error(
          "Cannot apply %s to (%s)",
          getName(),
          operands.stream().limit(10).map(RingTypeFactory::nameOf).collect(joining(", ")));
    }
    return best;
  }

  /** Returns this routine for a query in which its result cannot change. */
  public Routine asDeterministic() {
    return new Routine(getName(), overloads, true);
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }
}

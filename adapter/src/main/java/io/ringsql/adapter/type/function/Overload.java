package io.ringsql.adapter.type.function;

import io.ringsql.adapter.type.RingTypeFactory;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** One way to call a routine. */
interface Overload {
  /** How much conversion the operands need. Of the overloads that apply, the cheapest wins. */
  default int cost(List<RelDataType> operands) {
    return 0;
  }

  /** Returns null if this overload does not take operands of these types. */
  @Nullable Binding bind(RingTypeFactory types, List<RelDataType> operands);
}

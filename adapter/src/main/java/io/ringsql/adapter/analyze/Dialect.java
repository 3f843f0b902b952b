package io.ringsql.adapter.analyze;

import org.apache.calcite.tools.RelBuilderFactory;

/** The settings that the analyzer and the planner's rules share. */
public final class Dialect {
  private Dialect() {}

  public static RelBuilderFactory relBuilder() {
    return RingRelBuilder::new;
  }
}

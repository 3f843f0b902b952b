package io.ringsql.adapter.analyze;

import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.tools.RelBuilderFactory;

/** The settings that the parser, the analyzer and the planner's rules share. */
public final class Dialect {
  public static final SqlConformance CONFORMANCE = new RingConformance();

  private Dialect() {}

  public static RelBuilderFactory relBuilder() {
    return RingRelBuilder::new;
  }
}

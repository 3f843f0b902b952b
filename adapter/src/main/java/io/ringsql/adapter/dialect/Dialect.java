package io.ringsql.adapter.dialect;

import org.apache.calcite.plan.Contexts;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/** The settings that the parser, the analyzer and the planner's rules share. */
public final class Dialect {
  public static final SqlConformance CONFORMANCE = new RingConformance();

  /** Calcite's simplifier compares and casts by its own rules, so it stays off. */
  private static final RelBuilder.Config BUILDER_CONFIG =
      RelBuilder.Config.DEFAULT.withSimplify(false).withSimplifyValues(false);

  private Dialect() {}

  public static RelBuilderFactory relBuilder() {
    return RelBuilder.proto(Contexts.of(BUILDER_CONFIG));
  }
}

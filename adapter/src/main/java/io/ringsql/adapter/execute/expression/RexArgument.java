package io.ringsql.adapter.execute.expression;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.value.Conversions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;

/**
 * A parameter of the statement. It keeps its value for a whole execution, unlike the variables that
 * operators set, so what is computed from it is computed once.
 */
public final class RexArgument extends RexDynamicParam {
  public RexArgument(RelDataType type, int index) {
    super(type, index);
  }

  /**
   * Returns what makes a caller's object a value of its SQL type. A Java timestamp may have more
   * digits than the type, and the elements of a Java collection may be of several classes.
   */
  static Casts.Converter conformer(RelDataType type) {
    Domain domain = Domain.of(type);
    return switch (domain) {
      case LIST, MAP, ROW ->
          Casts.byParts(
              type, RingTypeFactory.parts(type).stream().map(RexArgument::conformer).toList());
      // The range is not checked, so that Instant.MAX can be a bound.
      case TIMESTAMPTZ ->
          (value, zone) ->
              ((Instant) Conversions.convert(value, Instant.class, zone))
                  .truncatedTo(ChronoUnit.MILLIS);
      case TIMESTAMP ->
          (value, zone) ->
              ((LocalDateTime) Conversions.convert(value, LocalDateTime.class, zone))
                  .truncatedTo(ChronoUnit.MICROS);
      default -> (value, zone) -> Conversions.convert(value, domain.javaClass(), zone);
    };
  }
}

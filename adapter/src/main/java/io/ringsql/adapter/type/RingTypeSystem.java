package io.ringsql.adapter.type;

import io.ringsql.adapter.type.value.Numbers;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** The limits of types, and the result types of aggregates. */
final class RingTypeSystem extends RelDataTypeSystemImpl {
  static final RingTypeSystem INSTANCE = new RingTypeSystem();

  private RingTypeSystem() {}

  @Override
  public int getMaxPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> Numbers.MAX_WHOLE_DIGITS + Numbers.MAX_SCALE;
      case CHAR, VARCHAR, BINARY, VARBINARY -> Integer.MAX_VALUE;
      case TIME -> 9;
      case TIMESTAMP -> 6;
      default -> super.getMaxPrecision(name);
    };
  }

  @Override
  public int getDefaultPrecision(SqlTypeName name) {
    if (name == SqlTypeName.TIME
        || name == SqlTypeName.TIMESTAMP
        || name == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
      return getMaxPrecision(name);
    }
    // The standard's default of two digits would refuse INTERVAL '100' DAY.
    return SqlTypeName.INTERVAL_TYPES.contains(name) ? 9 : super.getDefaultPrecision(name);
  }

  @Override
  public int getMaxScale(SqlTypeName name) {
    return name == SqlTypeName.DECIMAL ? Numbers.MAX_SCALE : super.getMaxScale(name);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
    Domain domain = Domain.of(argument);
    RelDataType sum =
        domain.isInteger() && domain != Domain.BIGINT
            ? factory.createSqlType(SqlTypeName.BIGINT)
            : deriveAvgAggType(factory, argument);
    return factory.createTypeWithNullability(sum, argument.isNullable());
  }

  /** The result may always be null, as the sample variance of one row is. */
  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
    Domain domain = Domain.of(argument);
    if (domain.isExact() || domain == Domain.NULL) {
      return nullable(factory, SqlTypeName.DECIMAL);
    }
    return domain.isNumber() ? nullable(factory, SqlTypeName.DOUBLE) : argument;
  }

  @Override
  public RelDataType deriveCovarType(
      RelDataTypeFactory factory, RelDataType first, RelDataType second) {
    return nullable(factory, SqlTypeName.DOUBLE);
  }

  private static RelDataType nullable(RelDataTypeFactory factory, SqlTypeName name) {
    return factory.createTypeWithNullability(factory.createSqlType(name), true);
  }
}

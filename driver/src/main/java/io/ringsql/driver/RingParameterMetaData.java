package io.ringsql.driver;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.driver.error.SqlErrors;
import io.ringsql.driver.error.Unwrappable;
import io.ringsql.driver.meta.TypeTraits;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** Describes a prepared statement's parameters. */
public final class RingParameterMetaData extends Unwrappable implements ParameterMetaData {
  private final List<ValueType> parameters;

  RingParameterMetaData(List<ValueType> parameters) {
    this.parameters = parameters;
  }

  @Override
  public int getParameterCount() {
    return parameters.size();
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return type(parameter).jdbcType().getVendorTypeNumber();
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return type(parameter).name();
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return TypeTraits.of(type(parameter)).objectClass().getName();
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return TypeTraits.of(type(parameter)).precision();
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return TypeTraits.of(type(parameter)).scale();
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return TypeTraits.of(type(parameter)).numeric();
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    check(parameter);
    return parameterNullableUnknown;
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    check(parameter);
    return parameterModeIn;
  }

  private ValueType type(int parameter) throws SQLException {
    check(parameter);
    return parameters.get(parameter - 1);
  }

  private void check(int parameter) throws SQLException {
    SqlErrors.checkIndex(parameter, parameters.size(), "parameter");
  }
}

package io.ringsql.adapter.ddl;

import io.ringsql.adapter.statement.TypeSyntax;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.Set;

/** The names of column types: CQL's, and standard SQL's for the same things. */
final class ColumnTypes {
  private static final Set<String> COLLECTIONS = Set.of("list", "set", "map", "vector", "frozen");

  private ColumnTypes() {}

  static DataType resolve(TypeSyntax syntax) {
    if (COLLECTIONS.contains(syntax.name()) || !syntax.arguments().isEmpty()) {
      throw SqlState.UNSUPPORTED.error("Columns of type %s are not supported", syntax.name());
    }
    return switch (syntax.name()) {
      case "varchar", "char", "character", "character varying", "char varying", "clob" ->
          ScalarType.TEXT;
      case "int2" -> ScalarType.SMALLINT;
      case "integer", "int4" -> ScalarType.INT;
      case "int8" -> ScalarType.BIGINT;
      case "numeric", "dec" -> ScalarType.DECIMAL;
      case "real", "float4" -> ScalarType.FLOAT;
      case "float" -> needsDouble(syntax) ? ScalarType.DOUBLE : ScalarType.FLOAT;
      case "double precision", "float8" -> ScalarType.DOUBLE;
      case "bool" -> ScalarType.BOOLEAN;
      case "binary", "varbinary", "binary varying", "bytea" -> ScalarType.BLOB;
      case "timestamp with time zone", "timestamptz", "datetime" -> ScalarType.TIMESTAMP;
      default -> DataType.ofCqlName(syntax.name());
    };
  }

  /** SQL's FLOAT(n) asks for n bits of mantissa, and a 32-bit float has 24. */
  private static boolean needsDouble(TypeSyntax syntax) {
    return !syntax.sizes().isEmpty() && syntax.sizes().get(0) > 24;
  }
}

package io.ringsql.adapter.result;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.sql.JDBCType;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The type of a result column or a parameter.
 *
 * @param name what a user calls it, such as {@code TEXT} or {@code TIMEUUID}
 * @param javaClass the class of its values in rows
 * @param element an array's element type
 */
public record ValueType(
    JDBCType jdbcType, String name, Class<?> javaClass, @Nullable ValueType element) {
  /** The type of a parameter that takes any value. */
  public static final ValueType ANY = new ValueType(JDBCType.OTHER, "ANY", Object.class, null);

  public static ValueType of(DataType type) {
    ScalarType scalar = (ScalarType) type;
    return new ValueType(jdbcType(scalar), scalar.name(), scalar.javaClass(), null);
  }

  private static JDBCType jdbcType(ScalarType type) {
    return switch (type) {
      case TEXT, ASCII, INET -> JDBCType.VARCHAR;
      case TINYINT -> JDBCType.TINYINT;
      case SMALLINT -> JDBCType.SMALLINT;
      case INT -> JDBCType.INTEGER;
      case BIGINT -> JDBCType.BIGINT;
      case VARINT, DECIMAL -> JDBCType.DECIMAL;
      case FLOAT -> JDBCType.REAL;
      case DOUBLE -> JDBCType.DOUBLE;
      case BOOLEAN -> JDBCType.BOOLEAN;
      case BLOB -> JDBCType.VARBINARY;
      case DATE -> JDBCType.DATE;
      case TIME -> JDBCType.TIME;
      case TIMESTAMP -> JDBCType.TIMESTAMP;
      case UUID, TIMEUUID -> JDBCType.OTHER;
    };
  }
}

package io.ringsql.adapter.type;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.sql.JDBCType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
    String name = type.cqlName().toUpperCase(Locale.ROOT);
    if (type instanceof ForeignType foreign) {
      ScalarType shown = foreign.shownAs();
      return new ValueType(jdbcType(shown), name, shown.javaClass(), null);
    } else if (type instanceof SequenceType sequence) {
      CatalogType vector = CatalogType.of(type);
      return vector == null
          ? new ValueType(JDBCType.ARRAY, name, List.class, of(sequence.element()))
          : new ValueType(
              JDBCType.ARRAY,
              vector.name(),
              List.class,
              of(CatalogType.storable(sequence.element())));
    } else if (type instanceof MapType) {
      return new ValueType(JDBCType.OTHER, name, Map.class, null);
    } else if (type instanceof StructType struct) {
      return new ValueType(
          JDBCType.STRUCT, Objects.requireNonNullElse(struct.name(), name), RowValue.class, null);
    }
    ScalarType scalar = (ScalarType) type;
    return new ValueType(jdbcType(scalar), name, scalar.javaClass(), null);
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

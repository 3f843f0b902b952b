package io.ringsql.adapter.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.nio.charset.Charset;
import java.sql.JDBCType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.BasicSqlType;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Makes Calcite's types, folding those that hold the same values into one. */
public final class RingTypeFactory extends JavaTypeFactoryImpl {

  private final Map<SqlTypeName, RelDataType> plainTypes = new ConcurrentHashMap<>();

  private final boolean postgres;

  public RingTypeFactory() {
    this(false);
  }

  /** Only statements that came over PostgreSQL's protocol have its catalog and that one's types. */
  public RingTypeFactory(boolean postgres) {
    super(RingTypeSystem.INSTANCE);
    this.postgres = postgres;
  }

  public boolean isPostgres() {
    return postgres;
  }

  /** Returns how a result column or a parameter of this type is described to a user. */
  public static ValueType valueType(RelDataType type) {
    DataType stored = isDuration(type) ? ForeignType.DURATION : storedType(type);
    Domain domain = Domain.of(type);
    CatalogType ofCatalog = CatalogType.of(type);
    if (ofCatalog != null) {
      return ValueType.of(ofCatalog.dataType());
    } else if (domain.isJson()) {
      return new ValueType(JDBCType.VARCHAR, domain.name(), String.class, null);
    } else if (stored != null) {
      return ValueType.of(stored);
    }
    return switch (domain) {
      case NULL -> new ValueType(JDBCType.NULL, "NULL", Object.class, null);
      case TIMESTAMP ->
          new ValueType(
              JDBCType.TIMESTAMP, "TIMESTAMP WITHOUT TIME ZONE", LocalDateTime.class, null);
      case INTERVAL -> new ValueType(JDBCType.OTHER, "INTERVAL", Interval.class, null);
      case LIST -> {
        ValueType element = valueType(requireNonNull(type.getComponentType()));
        yield new ValueType(JDBCType.ARRAY, element.name() + " ARRAY", List.class, element);
      }
      case MAP -> new ValueType(JDBCType.OTHER, "MAP", Map.class, null);
      case ROW -> new ValueType(JDBCType.STRUCT, "ROW", RowValue.class, null);
      default -> ValueType.ANY;
    };
  }

  /** Returns what a message calls this type. */
  public static String nameOf(RelDataType type) {
    Domain domain = Domain.of(type);
    return switch (domain) {
      case OTHER -> type.toString();
      case UNTYPED -> "a literal of no known type";
      // In an expression, FLOAT has 64 bits.
      case FLOAT -> "REAL";
      case LIST -> nameOf(requireNonNull(type.getComponentType())) + " ARRAY";
      case TIMESTAMP, TIMESTAMPTZ -> domain.name();
      default -> valueType(type).name();
    };
  }

  /** Returns the column type that this type stands for, if there is one. */
  public static @Nullable ScalarType storedType(RelDataType type) {
    return type instanceof MarkedType marked && marked.mark() instanceof ScalarType scalar
        ? scalar
        : Domain.of(type).stored();
  }

  /** Says whether this is CQL's duration, whose values are the text of {@link Durations}. */
  public static boolean isDuration(RelDataType type) {
    return MarkedType.marks(type, ForeignType.DURATION);
  }

  /** Says whether this is a tuple, or a row whose fields were given no names. */
  public static boolean isTuple(RelDataType type) {
    return type.isStruct()
        && !(type instanceof CollectionTypes.Stored)
        && (isPositional(type.getFieldNames())
            || type.getFieldNames().stream().allMatch(name -> name.startsWith("EXPR$")));
  }

  private static boolean isPositional(List<String> fieldNames) {
    return fieldNames.equals(StructType.positionalNames(fieldNames.size()));
  }

  /** Like {@link #storedType}, but also for a collection or a row. */
  public static @Nullable DataType dataType(RelDataType type) {
    if (type instanceof CollectionTypes.Stored collection) {
      return collection.stored();
    } else if (isDuration(type)) {
      return ForeignType.DURATION;
    }
    List<DataType> parts = new ArrayList<>();
    for (RelDataType part : parts(type)) {
      DataType stored = dataType(part);
      if (stored == null) {
        return null;
      }
      parts.add(stored);
    }
    return switch (Domain.of(type)) {
      case LIST -> new SequenceType.ListOf(parts.get(0), true);
      case MAP -> new MapType(parts.get(0), parts.get(1), true);
      case ROW -> new StructType(isTuple(type) ? null : "row", type.getFieldNames(), parts, true);
      default -> storedType(type);
    };
  }

  /** Returns the types of a collection's elements, a map's keys and values, or a row's fields. */
  public static List<RelDataType> parts(RelDataType type) {
    return switch (Domain.of(type)) {
      case LIST -> List.of(requireNonNull(type.getComponentType()));
      case MAP -> List.of(requireNonNull(type.getKeyType()), requireNonNull(type.getValueType()));
      case ROW -> type.getFieldList().stream().map(RelDataTypeField::getType).toList();
      default -> List.of();
    };
  }

  /** Returns a nullable array, map or row like {@code type}, which no column need hold. */
  public RelDataType withParts(RelDataType type, List<RelDataType> parts) {
    return createTypeWithNullability(
        switch (Domain.of(type)) {
          case LIST -> createArrayType(parts.get(0), -1);
          case MAP -> createMapType(parts.get(0), parts.get(1));
          default -> createStructType(parts, type.getFieldNames());
        },
        true);
  }

  /** Returns the type of what is put together from collections. Two sets together may be no set. */
  public RelDataType combined(RelDataType collection) {
    return collection instanceof CollectionTypes.Stored
        ? withParts(collection, parts(collection))
        : collection;
  }

  /** Unlike its stored type, a column's own may be JSON or JSONB. */
  public RelDataType declaredType(TableColumn column, boolean nullable) {
    String json = column.rules().jsonType();
    return json == null
        ? columnType(column.type(), nullable)
        : typeFor(Domain.valueOf(json.toUpperCase(Locale.ROOT)), nullable);
  }

  public RelDataType columnType(DataType type, boolean nullable) {
    if (type instanceof ForeignType foreign) {
      RelDataType shown = columnType(foreign.shownAs(), nullable);
      return foreign.equals(ForeignType.DURATION) || CatalogType.of(foreign) != null
          ? canonize(new MarkedType(shown.getSqlTypeName(), foreign, nullable))
          : shown;
    }
    return type instanceof ScalarType scalar
        ? scalarType(scalar, nullable)
        : nestedType(type, nullable);
  }

  private RelDataType scalarType(ScalarType scalar, boolean nullable) {
    RelDataType result =
        switch (scalar) {
          case ASCII, INET -> new MarkedType(SqlTypeName.VARCHAR, scalar, nullable);
          case VARINT -> new MarkedType(SqlTypeName.DECIMAL, scalar, nullable);
          case TIMEUUID -> new MarkedType(SqlTypeName.UUID, scalar, nullable);
          case TEXT -> createSqlType(SqlTypeName.VARCHAR);
          case INT -> createSqlType(SqlTypeName.INTEGER);
          case FLOAT -> createSqlType(SqlTypeName.REAL);
          case BLOB -> createSqlType(SqlTypeName.VARBINARY);
          case TIMESTAMP -> createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
          case TINYINT, SMALLINT, BIGINT, DECIMAL, DOUBLE, BOOLEAN, DATE, TIME, UUID ->
              createSqlType(SqlTypeName.valueOf(scalar.name()));
        };
    return createTypeWithNullability(result, nullable);
  }

  /** Parts are nullable as those of arguments are, so that comparing the two needs no cast. */
  private RelDataType nestedType(DataType type, boolean nullable) {
    List<RelDataType> parts = type.parts().stream().map(part -> columnType(part, true)).toList();
    if (type instanceof StructType struct) {
      RelDataType row = createStructType(StructKind.FULLY_QUALIFIED, parts, struct.fieldNames());
      return struct.name() != null && isPositional(struct.fieldNames())
          ? canonize(new CollectionTypes.StoredRow(row.getFieldList(), struct, nullable))
          : enforceTypeWithNullability(row, nullable);
    }
    return canonize(
        type instanceof MapType
            ? new CollectionTypes.StoredMap(parts.get(0), parts.get(1), type, nullable)
            : new CollectionTypes.StoredArray(parts.get(0), type, nullable));
  }

  @Override
  public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
    return type instanceof CollectionTypes.Stored
        ? enforceTypeWithNullability(type, nullable)
        : super.createTypeWithNullability(type, nullable);
  }

  @Override
  public RelDataType enforceTypeWithNullability(RelDataType type, boolean nullable) {
    if (type instanceof CollectionTypes.Stored collection) {
      return type.isNullable() == nullable ? type : nestedType(collection.stored(), nullable);
    }
    return super.enforceTypeWithNullability(type, nullable);
  }

  /** Returns the type of a scalar domain, or of NULL. */
  public RelDataType typeFor(Domain domain, boolean nullable) {
    RelDataType type =
        switch (domain) {
          case NULL -> createSqlType(SqlTypeName.NULL);
          case TIMESTAMP -> createSqlType(SqlTypeName.TIMESTAMP);
          case UNTYPED -> createSqlType(SqlTypeName.OTHER);
          case JSON -> canonize(new MarkedType(SqlTypeName.VARCHAR, MarkedType.JSON, nullable));
          case JSONB -> canonize(new MarkedType(SqlTypeName.VARCHAR, MarkedType.JSONB, nullable));
          // Calcite has no interval type with months too. This one is never truncated.
          case INTERVAL ->
              createSqlIntervalType(
                  new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO));
          default -> columnType(requireNonNull(domain.stored()), nullable);
        };
    return createTypeWithNullability(type, nullable || domain == Domain.NULL);
  }

  /** Returns the nullable type of an argument, which depends only on the classes in it. */
  public RelDataType typeOf(@Nullable Object value) {
    return new JavaValueTypes(this).typeOf(value);
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name) {
    PlanningThread.checkpoint();
    return plainTypes.computeIfAbsent(canonicalName(name), this::plainType);
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name, int precision) {
    return createSqlType(name);
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name, int precision, int scale) {
    return createSqlType(name);
  }

  /**
   * Calcite would keep each row type for the whole process, until the heap is full. This shares one
   * only while some plan uses it.
   */
  @Override
  protected RelDataType canonize(
      StructKind kind, List<String> names, List<RelDataType> types, boolean nullable) {
    ImmutableList.Builder<RelDataTypeField> fields = ImmutableList.builder();
    for (int i = 0; i < names.size(); i++) {
      fields.add(new RelDataTypeFieldImpl(names.get(i), i, types.get(i)));
    }
    return canonize(new RelRecordType(kind, fields.build(), nullable));
  }

  @Override
  protected RelDataType canonize(RelDataType type) {
    PlanningThread.checkpoint();
    return super.canonize(type);
  }

  @Override
  public Charset getDefaultCharset() {
    return UTF_8;
  }

  @Override
  public RelDataType createTypeWithCharsetAndCollation(
      RelDataType type, Charset charset, SqlCollation collation) {
    return type instanceof JavaType
        ? super.createTypeWithCharsetAndCollation(type, charset, collation)
        : type;
  }

  /** Returns the type that values of all these types are converted to when they meet. */
  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    RelDataType common = types.get(0);
    for (RelDataType type : types) {
      common = common(common, type);
      if (common == null) {
        return null;
      }
    }
    return common;
  }

  /** Returns the type in which values of two types are compared, or fails if there is none. */
  public RelDataType comparisonType(RelDataType left, RelDataType right) {
    RelDataType common = common(left, right);
    if (common == null) {
      throw SqlState.TYPE_MISMATCH.error("Cannot compare %s with %s", nameOf(left), nameOf(right));
    }
    return common;
  }

  /** Returns the type that holds both results of {@code construct}, or fails if there is none. */
  public RelDataType commonType(String construct, RelDataType left, RelDataType right) {
    RelDataType common = common(left, right);
    if (common == null) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s cannot give both %s and %s", construct, nameOf(left), nameOf(right));
    }
    return common;
  }

  @Nullable RelDataType common(RelDataType left, RelDataType right) {
    if (left.equals(right)) {
      return left;
    }
    Domain domain = Domain.of(left).common(Domain.of(right));
    boolean nullable = left.isNullable() || right.isNullable();
    if (domain == null) {
      return null;
    } else if (Domain.of(left) == Domain.NULL || Domain.of(right) == Domain.NULL) {
      return createTypeWithNullability(Domain.of(left) == Domain.NULL ? right : left, true);
    } else if (SqlTypeUtil.equalSansNullability(this, left, right)) {
      return left.isNullable() ? left : right;
    }
    RelDataType common =
        switch (domain) {
          case LIST ->
              leastRestrictiveArrayMultisetType(List.of(left, right), left.getSqlTypeName());
          case MAP -> leastRestrictiveMapType(List.of(left, right), SqlTypeName.MAP);
          case ROW -> leastRestrictiveStructuredType(List.of(left, right));
          case UNTYPED, SYMBOL, OTHER -> null;
          default -> typeFor(domain, nullable);
        };
    return common == null ? null : createTypeWithNullability(common, nullable);
  }

  private RelDataType plainType(SqlTypeName name) {
    RelDataType type = new BasicSqlType(typeSystem, name);
    return switch (name) {
      case VARCHAR -> super.createTypeWithCharsetAndCollation(type, UTF_8, SqlCollation.IMPLICIT);
      // Calcite shares types by their text across the JVM, and its own defaults here are zero.
      case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          canonize(new BasicSqlType(typeSystem, name, typeSystem.getMaxPrecision(name)));
      case NULL -> createTypeWithNullability(type, true);
      case DECIMAL -> canonize(new MarkedType(name, ScalarType.DECIMAL, false));
      default -> canonize(type);
    };
  }

  private static SqlTypeName canonicalName(SqlTypeName name) {
    return switch (name) {
      case CHAR -> SqlTypeName.VARCHAR;
      case BINARY -> SqlTypeName.VARBINARY;
      case FLOAT -> SqlTypeName.DOUBLE;
      case TIME_WITH_LOCAL_TIME_ZONE, TIME_TZ -> SqlTypeName.TIME;
      case TIMESTAMP_TZ -> SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
      default -> name;
    };
  }
}

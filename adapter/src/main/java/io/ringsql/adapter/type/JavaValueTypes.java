package io.ringsql.adapter.type;

import io.ringsql.adapter.type.value.NamedFields;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Finds the types of Java values. */
final class JavaValueTypes {
  private static final Map<Class<?>, Domain> DOMAINS_BY_CLASS =
      Arrays.stream(Domain.values())
          .filter(
              domain ->
                  domain.isScalar()
                      && domain != Domain.INET
                      && domain != Domain.TIMEUUID
                      && !domain.isJson())
          .collect(Collectors.toUnmodifiableMap(Domain::javaClass, domain -> domain));

  private final RingTypeFactory types;

  JavaValueTypes(RingTypeFactory types) {
    this.types = types;
  }

  RelDataType typeOf(@Nullable Object value) {
    RelDataType type;
    if (value == null) {
      type = types.createSqlType(SqlTypeName.NULL);
    } else if (value instanceof NamedFields) {
      type = types.typeFor(Domain.UNTYPED, true);
    } else if (value instanceof List<?> list) {
      type = types.createArrayType(commonTypeOf(list), -1);
    } else if (value instanceof Map<?, ?> map) {
      type = types.createMapType(commonTypeOf(map.keySet()), commonTypeOf(map.values()));
    } else if (value instanceof RowValue row) {
      type = types.createStructType(row.fields().stream().map(this::typeOf).toList(), row.names());
    } else {
      Domain domain = DOMAINS_BY_CLASS.get(value.getClass());
      if (domain == null) {
        throw SqlState.TYPE_MISMATCH.error("No SQL type holds a %s", value.getClass().getName());
      }
      type = types.typeFor(domain, true);
    }
    return types.createTypeWithNullability(type, true);
  }

  private RelDataType commonTypeOf(Collection<? extends @Nullable Object> values) {
    RelDataType common = typeOf(null);
    Class<?> previous = null;
    for (Object value : values) {
      if (value == null || value.getClass() == previous) {
        continue;
      }
      previous = DOMAINS_BY_CLASS.containsKey(value.getClass()) ? value.getClass() : null;
      RelDataType wider = types.common(common, typeOf(value));
      if (wider == null) {
        // Such values may still be the fields of a user type.
        return types.typeFor(Domain.UNTYPED, true);
      }
      common = wider;
    }
    return common;
  }
}

package io.ringsql.driver.result;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.type.RowValue;
import java.sql.Struct;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ROW value, as {@code getObject} gives it. */
public record RingStruct(String typeName, RowValue row, ZoneId zone) implements Struct {
  @Override
  public String getSQLTypeName() {
    return typeName;
  }

  @Override
  public @Nullable Object[] getAttributes() {
    JdbcValues values = new JdbcValues(zone);
    return row.fields().stream().map(field -> values.toObject(field, ValueType.ANY)).toArray();
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> typeMap) {
    return getAttributes();
  }

  @Override
  public String toString() {
    return ValueText.format(row, zone);
  }
}

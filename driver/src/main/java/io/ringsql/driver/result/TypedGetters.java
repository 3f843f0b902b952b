package io.ringsql.driver.result;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.driver.error.SqlErrors;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The getters that take an index, in terms of the current row's values. */
abstract class TypedGetters extends LabelGetters {
  /** Returns a value of the current row, and notes whether it was null. */
  abstract @Nullable Object value(int column) throws SQLException;

  abstract ValueType type(int column);

  abstract JdbcValues values();

  private <T> @Nullable T get(int column, Function<Object, T> conversion) throws SQLException {
    Object value = value(column);
    try {
      return value == null ? null : conversion.apply(value);
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    Object value = value(column);
    try {
      return values().toObject(value, type(column));
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> typeMap) throws SQLException {
    return getObject(column);
  }

  @Override
  public <T> @Nullable T getObject(int column, @Nullable Class<T> type) throws SQLException {
    Class<T> target = SqlErrors.notNull(type, "class to convert to");
    Object value = value(column);
    try {
      if (value == null) {
        return null;
      }
      return value.getClass() == target
          ? target.cast(value)
          : values().convert(value, type(column), target);
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    return get(column, values()::toText);
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Boolean.class), false);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Byte.class), (byte) 0);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Short.class), (short) 0);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Integer.class), 0);
  }

  @Override
  public long getLong(int column) throws SQLException {
    return value(column) instanceof Integer narrow
        ? narrow.longValue()
        : Objects.requireNonNullElse(getObject(column, Long.class), 0L);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Float.class), 0f);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Double.class), 0d);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return getObject(column, BigDecimal.class);
  }

  @Deprecated
  @Override
  public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(column);
    return value == null ? null : Decimals.round(value, scale);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    return getObject(column, byte[].class);
  }

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    return get(column, value -> values().toDate(value, calendar));
  }

  @Override
  public @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    return get(column, value -> values().toTime(value, calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    return get(column, value -> values().toTimestamp(value, calendar));
  }

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    return getObject(column, Array.class);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int column) throws SQLException {
    Clob text = getClob(column);
    return text == null ? null : text.getAsciiStream();
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable Blob getBlob(int column) throws SQLException {
    return getObject(column, Blob.class);
  }

  @Override
  public @Nullable Clob getClob(int column) throws SQLException {
    return getNClob(column);
  }

  @Override
  public @Nullable NClob getNClob(int column) throws SQLException {
    return getObject(column, NClob.class);
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(int column) throws SQLException {
    throw SqlErrors.unsupported("getUnicodeStream");
  }

  @Override
  public Ref getRef(int column) throws SQLException {
    throw SqlErrors.unsupported("The type REF");
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw SqlErrors.unsupported("The type ROWID");
  }

  @Override
  public SQLXML getSQLXML(int column) throws SQLException {
    throw SqlErrors.unsupported("The type XML");
  }

  @Override
  public URL getURL(int column) throws SQLException {
    throw SqlErrors.unsupported("The type DATALINK");
  }
}

package io.ringsql.adapter.type.postgres;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.schema.ColumnRules.TypeSize;
import io.ringsql.storage.schema.TableColumn;
import org.jspecify.annotations.Nullable;

/**
 * A type with the size that a column declares.
 *
 * @param modifier the size as PostgreSQL encodes it in {@code atttypmod}, or {@link #NO_MODIFIER}
 */
public record PgColumnType(PgType type, int modifier) {
  public static final int NO_MODIFIER = -1;

  /** The modifiers of text and decimals count the header of a stored value. */
  private static final int HEADER_BYTES = 4;

  private static final int MAX_SECOND_DIGITS = 6;

  public static PgColumnType of(TableColumn column) {
    return of(ValueType.of(column.type()), column.rules().size());
  }

  public static PgColumnType of(ValueType type, @Nullable TypeSize size) {
    PgType plain = PgType.of(type);
    PgType element = plain.element();
    if (size == null) {
      return new PgColumnType(plain, NO_MODIFIER);
    } else if (element == null) {
      return type.element() == null ? sized(plain, size) : new PgColumnType(plain, NO_MODIFIER);
    }
    PgColumnType each = sized(element, size);
    return new PgColumnType(requireNonNull(each.type.array()), each.modifier);
  }

  private static PgColumnType sized(PgType type, TypeSize size) {
    if (size.jsonType() != null) {
      return new PgColumnType(size.equals(TypeSize.JSON) ? PgType.JSON : PgType.JSONB, NO_MODIFIER);
    }
    return switch (type) {
      case TEXT ->
          new PgColumnType(
              size.fixed() ? PgType.BPCHAR : PgType.VARCHAR,
              size.size() > Integer.MAX_VALUE - HEADER_BYTES
                  ? NO_MODIFIER
                  : size.size() + HEADER_BYTES);
      case NUMERIC ->
          new PgColumnType(type, ((size.size() << 16) | (size.scale() & 0x7ff)) + HEADER_BYTES);
      case TIME, TIMESTAMP, TIMESTAMPTZ ->
          new PgColumnType(type, Math.min(size.size(), MAX_SECOND_DIGITS));
      default -> new PgColumnType(type, NO_MODIFIER);
    };
  }

  /** Returns what {@code format_type} gives, such as {@code character varying(20)}. */
  public String sqlName() {
    PgType element = type.element();
    if (element != null && element.array() == type) {
      return new PgColumnType(element, modifier).sqlName() + "[]";
    } else if (modifier < 0) {
      return type == PgType.BPCHAR ? type.typeName() : type.sqlName();
    }
    int size = modifier - HEADER_BYTES;
    return switch (type) {
      case BPCHAR, VARCHAR -> size > 0 ? type.sqlName() + "(" + size + ")" : type.sqlName();
      // The scale is a signed number of 11 bits.
      case NUMERIC ->
          size < 0 ? "numeric" : "numeric(" + (size >> 16) + "," + (size << 21 >> 21) + ")";
      case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ ->
          type.sqlName().replaceFirst(" ", "(" + modifier + ") ");
      default -> type.sqlName();
    };
  }
}

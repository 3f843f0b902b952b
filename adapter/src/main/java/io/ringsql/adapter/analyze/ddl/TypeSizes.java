package io.ringsql.adapter.analyze.ddl;

import io.ringsql.adapter.parse.statement.TypeSyntax;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules.TypeSize;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The lengths, precisions and scales of types, between syntax and {@link TypeSize}. */
public final class TypeSizes {
  private static final int MAX_PRECISION = 1000;
  private static final int TIMESTAMP_DIGITS = 3;
  private static final int TIME_DIGITS = 9;
  private static final Set<String> FIXED = Set.of("char", "character", "binary");

  private TypeSizes() {}

  /** Returns the size of a column's type, or of a list's elements. Any other size is refused. */
  static @Nullable TypeSize of(
      String column, TypeSyntax syntax, ColumnTypes types, Consumer<String> notKept) {
    if (syntax.arguments().size() == 1 && Set.of("frozen", "list").contains(syntax.name())) {
      return of(column, syntax.arguments().get(0), types, notKept);
    }
    syntax.arguments().forEach(part -> refuseIn(column, part, types));
    List<Integer> sizes = syntax.sizes();
    boolean fixed = FIXED.contains(syntax.name());
    if (!(types.resolve(syntax) instanceof ScalarType type) || syntax.name().equals("float")) {
      return null;
    } else if (syntax.name().matches("jsonb?")) {
      if (!sizes.isEmpty()) {
        throw SqlState.SYNTAX_ERROR.error("The type %s takes no size", syntax.name());
      }
      return syntax.name().equals("json") ? TypeSize.JSON : TypeSize.JSONB;
    } else if (sizes.isEmpty()) {
      return fixed && type == ScalarType.TEXT ? new TypeSize(1, 0, true) : null;
    }
    int size = sizes.get(0);
    if (type == ScalarType.DECIMAL) {
      int scale = sizes.size() > 1 ? sizes.get(1) : 0;
      if (size < 1 || size > MAX_PRECISION || scale > MAX_PRECISION) {
        throw SqlState.INVALID_ARGUMENT.error(
            "Column '%s' needs a precision from 1 to %,d, and a scale of at most that",
            column, MAX_PRECISION);
      }
      return new TypeSize(size, scale, false);
    } else if (sizes.size() == 1 && (type == ScalarType.TIMESTAMP || type == ScalarType.TIME)) {
      int most = type == ScalarType.TIME ? TIME_DIGITS : TIMESTAMP_DIGITS;
      if (size > most) {
        notKept.accept("more than %d digits after the seconds of %s".formatted(most, column));
      }
      return size < most ? new TypeSize(size, 0, false) : null;
    } else if (sizes.size() == 1 && Set.of(ScalarType.TEXT, ScalarType.BLOB).contains(type)) {
      if (size < 1 || (fixed && size > Limit.VALUE_BYTES.maximum())) {
        throw SqlState.INVALID_ARGUMENT.error(
            "Column '%s' cannot have the length %,d", column, size);
      }
      return new TypeSize(size, 0, fixed);
    }
    throw SqlState.UNSUPPORTED.error(
        "The type %s of column '%s' does not take %s. Leave out the parentheses",
        syntax.name(), column, sizes.size() == 1 ? "a size" : "two sizes");
  }

  /** Refuses a size where none is kept: in a field, a set, a map, a tuple or a vector. */
  static void refuseIn(String owner, TypeSyntax syntax, ColumnTypes types) {
    if (syntax.name().matches("jsonb?") && types.resolve(syntax) == ScalarType.TEXT) {
      throw ColumnTypes.jsonInside(syntax);
    }
    if (!syntax.sizes().isEmpty() && of(owner, syntax, types, unkept -> {}) != null) {
      throw SqlState.UNSUPPORTED.error(
          "Only a column's own type or a list's elements can have a size. In '%s', write %s without one",
          owner, syntax.name());
    }
    syntax.arguments().forEach(part -> refuseIn(owner, part, types));
  }

  /** Refuses a column of JSON where a store would compare its text, or forget its type. */
  public static void refuseJson(TableColumn column, String use) {
    if (column.rules().jsonType() != null) {
      throw SqlState.UNSUPPORTED.error(
          "Column '%s' is %s, so it cannot be %s. Put what you need of it in a column of another type",
          column.name(), column.rules().jsonType(), use);
    }
  }

  /** Returns a column's type as DDL writes it. */
  public static String declaredType(TableColumn column) {
    TypeSize size = column.rules().size();
    String plain = column.type().cqlName();
    if (size == null) {
      return plain;
    } else if (size.jsonType() != null) {
      return size.jsonType();
    }
    DataType sized = column.type();
    while (!sized.parts().isEmpty()) {
      sized = sized.parts().get(0);
    }
    String declared =
        switch ((ScalarType) sized) {
          case TEXT -> (size.fixed() ? "char(" : "varchar(") + size.size();
          case BLOB -> (size.fixed() ? "binary(" : "varbinary(") + size.size();
          case DECIMAL -> "decimal(" + size.size() + ", " + size.scale();
          default -> sized.cqlName() + "(" + size.size();
        };
    return plain.replace(sized.cqlName(), declared + ")");
  }
}

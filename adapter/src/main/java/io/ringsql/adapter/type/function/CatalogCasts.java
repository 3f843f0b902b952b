package io.ringsql.adapter.type.function;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.CatalogLookup.ObjectKind;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The casts to and from a {@link CatalogType} that are no plain conversions. Some ask the catalog.
 */
public final class CatalogCasts {
  /** The routine that makes such a cast. Its second operand is a NULL of the wanted type. */
  public static final String ROUTINE = CatalogFunctions.PREFIX + "$CAST";

  private static final long MAX_OID = 0xFFFF_FFFFL;
  private static final String NO_OBJECT = "-";
  private static final Pattern DIGITS = Pattern.compile("\\d{1,10}");

  private interface Conversion {
    Object apply(Object value, ExpressionContext context);
  }

  private CatalogCasts() {}

  static void define(LibraryBuilder library) {
    library.add(
        ROUTINE,
        (types, operands) -> {
          Conversion conversion = conversion(types, operands.get(0), operands.get(1));
          return new Binding(
              operands,
              operands.get(1),
              inputs ->
                  (row, context) -> {
                    Object value = inputs.get(0).evaluate(row, context);
                    return value == null ? null : conversion.apply(value, context);
                  });
        });
  }

  /** Says whether a cast needs the {@link #ROUTINE}. */
  public static boolean covers(RelDataType from, RelDataType to) {
    CatalogType source = CatalogType.of(from);
    CatalogType target = CatalogType.of(to);
    if (Domain.of(from) == Domain.NULL || (source == target && source != null)) {
      return false;
    } else if (Domain.of(to) == Domain.LIST) {
      return Domain.of(from) == Domain.LIST
          ? covers(element(from), element(to))
          : Domain.of(from) == Domain.TEXT && (target != null || covers(from, element(to)));
    }
    return target != null
        || (CatalogType.namedBy(from) != null && Domain.of(to).isNumber())
        || (source != null && source.isVector() && Domain.of(to) == Domain.TEXT);
  }

  private static Conversion conversion(RingTypeFactory types, RelDataType from, RelDataType to) {
    if (!covers(from, to)) {
      Casts.Converter plain = Casts.converter(from, to);
      return (value, context) -> plain.apply(value, context.zone());
    } else if (Domain.of(to) == Domain.LIST) {
      return toList(types, from, to);
    }
    ObjectKind kind = CatalogType.namedBy(to);
    if (kind != null) {
      Conversion oid =
          Domain.of(from) == Domain.TEXT && CatalogType.namedBy(from) == null
              ? (value, context) -> oidOf(kind, (String) value, context)
              : toOid(types, from);
      return (value, context) -> nameOf(kind, (Long) oid.apply(value, context), context);
    } else if (Domain.of(to).isNumber()) {
      Conversion oid = toOid(types, from);
      Class<?> wanted = Domain.of(to).javaClass();
      return (value, context) -> Conversions.toNumber(oid.apply(value, context), wanted);
    }
    Conversion text =
        CatalogType.lowerBound(from) == 0
            ? (value, context) ->
                ((List<?>) value).stream().map(String::valueOf).collect(joining(" "))
            : (value, context) -> ValueText.format(value, context.zone());
    return CatalogType.of(to) == CatalogType.CHAR
        ? (value, context) -> firstCharacter((String) text.apply(value, context))
        : text;
  }

  private static Conversion toList(RingTypeFactory types, RelDataType from, RelDataType to) {
    boolean isList = Domain.of(from) == Domain.LIST;
    Conversion elements =
        !isList && CatalogType.lowerBound(to) == 0
            ? (value, context) -> Splitter.on(' ').omitEmptyStrings().splitToList((String) value)
            : conversion(
                types,
                from,
                isList ? from : types.createArrayType(types.typeFor(Domain.TEXT, true), -1));
    Conversion each = conversion(types, isList ? element(from) : from, element(to));
    return (value, context) ->
        ((List<?>) elements.apply(value, context))
            .stream()
                .map(element -> element == null ? null : each.apply(element, context))
                .toList();
  }

  private static Conversion toOid(RingTypeFactory types, RelDataType from) {
    ObjectKind kind = CatalogType.namedBy(from);
    if (kind != null) {
      return (value, context) -> oidOf(kind, (String) value, context);
    } else if (!Domain.of(from).isInteger() && Domain.of(from) != Domain.TEXT) {
      throw SqlState.TYPE_MISMATCH.error("Cannot cast %s to OID", RingTypeFactory.nameOf(from));
    }
    Casts.Converter number = Casts.converter(from, types.typeFor(Domain.BIGINT, true));
    return (value, context) -> checked((Long) number.apply(value, context.zone()));
  }

  /** An OID is unsigned, and a negative INT gives the one with its bits. */
  private static long checked(long oid) {
    if (oid < Integer.MIN_VALUE || oid > MAX_OID) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error("%d is out of range for OID", oid);
    }
    return oid & MAX_OID;
  }

  /** Reads an object's name or the digits of an OID. It fails if there is no such name. */
  static long oidOf(ObjectKind kind, String text, ExpressionContext context) {
    if (text.equals(NO_OBJECT)) {
      return 0;
    } else if (DIGITS.matcher(text).matches()) {
      return checked(Long.parseLong(text));
    }
    Long oid = context.catalog().oidOf(kind, text);
    if (oid == null) {
      throw missing(kind, text);
    }
    return oid;
  }

  static RingSqlException missing(ObjectKind kind, String name) {
    String shown = ValueText.excerpt(name);
    return switch (kind) {
      case RELATION -> SqlState.NO_SUCH_TABLE.error("Relation %s does not exist", shown);
      case TYPE -> SqlState.NO_SUCH_OBJECT.error("Type %s does not exist", shown);
      case NAMESPACE -> SqlState.NO_SUCH_KEYSPACE.error("Keyspace %s does not exist", shown);
      case FUNCTION -> SqlState.NO_SUCH_FUNCTION.error("There is no function %s", shown);
      case ROLE -> SqlState.NO_SUCH_OBJECT.error("Role %s does not exist", shown);
    };
  }

  static String nameOf(ObjectKind kind, long oid, ExpressionContext context) {
    return oid == 0
        ? NO_OBJECT
        : requireNonNullElse(context.catalog().nameOf(kind, oid), Long.toString(oid));
  }

  private static String firstCharacter(String text) {
    return text.isEmpty() ? text : Character.toString(text.codePointAt(0));
  }

  private static RelDataType element(RelDataType list) {
    return requireNonNull(list.getComponentType());
  }
}

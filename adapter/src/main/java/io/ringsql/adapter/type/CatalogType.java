package io.ringsql.adapter.type;

import io.ringsql.adapter.type.runtime.CatalogLookup.ObjectKind;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * The types that only PostgreSQL's catalog has. Their values are those of a plain type.
 *
 * <p>A value of {@code regclass} or its kin is an object's name, as it is shown. It is looked up
 * where it meets a number. So it needs no catalog to be printed, also in an array or in other text.
 */
public enum CatalogType {
  OID(ScalarType.BIGINT),
  XID(ScalarType.BIGINT),
  NAME(ScalarType.TEXT),
  /** The type {@code "char"}, which is written in quotes. */
  CHAR(ScalarType.TEXT),
  /** An expression. Here it is SQL. */
  PG_NODE_TREE(ScalarType.TEXT),
  ACLITEM(ScalarType.TEXT),
  REGCLASS(ObjectKind.RELATION),
  REGTYPE(ObjectKind.TYPE),
  REGNAMESPACE(ObjectKind.NAMESPACE),
  REGPROC(ObjectKind.FUNCTION),
  REGROLE(ObjectKind.ROLE),
  INT2VECTOR(ScalarType.SMALLINT),
  OIDVECTOR(ScalarType.BIGINT);

  private static final Map<DataType, CatalogType> BY_DATA_TYPE =
      Stream.of(values())
          .collect(Collectors.toUnmodifiableMap(CatalogType::dataType, Function.identity()));

  private final ScalarType shownAs;
  private final @Nullable ObjectKind names;

  CatalogType(ScalarType shownAs) {
    this.shownAs = shownAs;
    this.names = null;
  }

  CatalogType(ObjectKind names) {
    this.shownAs = ScalarType.TEXT;
    this.names = names;
  }

  /** Finds a type by its name, in any letter case. */
  public static @Nullable CatalogType named(String name) {
    return Stream.of(values())
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findAny()
        .orElse(null);
  }

  public static @Nullable CatalogType of(DataType type) {
    return type instanceof ScalarType ? null : BY_DATA_TYPE.get(type);
  }

  public static @Nullable CatalogType of(RelDataType type) {
    if (type instanceof MarkedType marked) {
      return of(marked.mark());
    }
    return type instanceof CollectionTypes.Stored list ? of(list.stored()) : null;
  }

  /** Returns the index of an array's first element, which is 0 only in a vector. */
  public static int lowerBound(RelDataType array) {
    CatalogType type = of(array);
    return type != null && type.isVector() ? 0 : 1;
  }

  /** Returns what the values of a type name, if it is {@code regclass} or one of its kin. */
  public static @Nullable ObjectKind namedBy(RelDataType type) {
    CatalogType own = of(type);
    return own == null ? null : own.names;
  }

  /** Returns the type that a table can have for the same values. */
  public static DataType storable(DataType type) {
    boolean isOwn = type instanceof ForeignType foreign && named(foreign.cqlName()) != null;
    return isOwn
        ? ((ForeignType) type).shownAs()
        : type.withParts(type.parts().stream().map(CatalogType::storable).toList());
  }

  /** Returns what its values name, if it is {@code regclass} or one of its kin. */
  public @Nullable ObjectKind names() {
    return names;
  }

  public boolean isVector() {
    return this == INT2VECTOR || this == OIDVECTOR;
  }

  /** Returns the type of a column. A vector is a list whose elements' type has its name. */
  public DataType dataType() {
    ForeignType marked = new ForeignType(name().toLowerCase(Locale.ROOT), shownAs);
    return isVector() ? new SequenceType.ListOf(marked, true) : marked;
  }
}

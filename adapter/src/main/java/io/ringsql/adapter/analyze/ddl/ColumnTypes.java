package io.ringsql.adapter.analyze.ddl;

import io.ringsql.adapter.parse.statement.TypeSyntax;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The names of column types: CQL's, and standard SQL's for the same things. */
public final class ColumnTypes {
  private static final Map<String, Integer> PART_COUNTS =
      Map.of("list", 1, "set", 1, "map", 2, "vector", 1, "frozen", 1);

  /** CQL's names for types without parts, besides those of {@link ScalarType}. */
  private static final Set<String> CQL_NAMES = Set.of("counter", "duration", "varchar");

  /** The most elements that a vector of booleans can have within the limit on a value. */
  private static final int MAX_DIMENSIONS = Limit.VALUE_BYTES.maximum();

  private final String keyspace;
  private final Set<String> userTypes;

  /** Reads the types in a statement about {@code keyspace}. */
  ColumnTypes(String keyspace, Schema schema) {
    Keyspace known = schema.keyspaces().get(keyspace);
    this.keyspace = keyspace;
    this.userTypes = known == null ? Set.of() : known.types().keySet();
  }

  /** Reads the type of CQL's {@code (type) value}, in which a user type has only its name. */
  public static DataType inHint(TypeSyntax syntax) {
    if (syntax.keyspace() == null && syntax.name().matches("jsonb?")) {
      throw jsonInside(syntax);
    }
    return new ColumnTypes(Objects.requireNonNullElse(syntax.keyspace(), ""), Schema.initial())
        .resolve(syntax);
  }

  DataType resolve(TypeSyntax syntax) {
    return resolve(syntax, false);
  }

  /** Whatever is inside another type is frozen, whether or not the statement says so. */
  private DataType resolve(TypeSyntax syntax, boolean frozen) {
    if (syntax.keyspace() != null || hidesBuiltIn(syntax)) {
      return userType(syntax, frozen);
    }
    List<DataType> parts = syntax.arguments().stream().map(part -> resolve(part, true)).toList();
    boolean isTuple = syntax.name().equals("tuple");
    int expected = isTuple ? Math.max(1, parts.size()) : PART_COUNTS.getOrDefault(syntax.name(), 0);
    if (parts.size() != expected) {
      throw SqlState.INVALID_DEFINITION.error(
          "The type %s takes %d types in angle brackets, not %d",
          syntax.name(), expected, parts.size());
    }
    return switch (syntax.name()) {
      case "frozen" -> parts.get(0);
      case "list" -> new SequenceType.ListOf(parts.get(0), frozen);
      case "set" -> new SequenceType.SetOf(parts.get(0), frozen);
      case "vector" -> new SequenceType.VectorOf(parts.get(0), dimension(syntax));
      case "map" -> new MapType(parts.get(0), parts.get(1), frozen);
      case "tuple" -> StructType.tuple(parts);
      case "counter" -> ForeignType.COUNTER;
      case "duration" -> ForeignType.DURATION;
      case "character", "character varying", "char varying", "clob" -> ScalarType.TEXT;
      case "json", "jsonb" -> {
        if (frozen) {
          throw jsonInside(syntax);
        }
        yield ScalarType.TEXT;
      }
      case "interval" ->
          throw SqlState.UNSUPPORTED.error(
              "A column cannot be an INTERVAL. Write DURATION, which holds an interval whose parts have one sign");
      case "dec" -> ScalarType.DECIMAL;
      case "float" -> needsDouble(syntax) ? ScalarType.DOUBLE : ScalarType.FLOAT;
      case "double precision" -> ScalarType.DOUBLE;
      case "binary", "binary varying" -> ScalarType.BLOB;
      case "timestamp with time zone", "datetime" -> ScalarType.TIMESTAMP;
      default ->
          ScalarType.namedInSql(syntax.name())
              .map(DataType.class::cast)
              .orElseGet(() -> userType(syntax, frozen));
    };
  }

  static RingSqlException jsonInside(TypeSyntax syntax) {
    return SqlState.UNSUPPORTED.error(
        "Only a column's own type, or that of a cast, can be %s. Write TEXT here", syntax.name());
  }

  /** CQL lets a user type have a name that only SQL has built in, such as {@code numeric}. */
  boolean hidesBuiltIn(TypeSyntax syntax) {
    String name = syntax.name();
    return userTypes.contains(name)
        && syntax.arguments().isEmpty()
        && syntax.sizes().isEmpty()
        && (syntax.quoted() || (ScalarType.named(name).isEmpty() && !CQL_NAMES.contains(name)));
  }

  private DataType userType(TypeSyntax syntax, boolean frozen) {
    if (syntax.keyspace() != null && !syntax.keyspace().equals(keyspace)) {
      throw SqlState.INVALID_DEFINITION.error(
          "The type %s.%s can be used only in its own keyspace. Create it in %s too",
          syntax.keyspace(), syntax.name(), keyspace);
    }
    if (!syntax.arguments().isEmpty() || !syntax.sizes().isEmpty()) {
      throw SqlState.NO_SUCH_OBJECT.error(
          "No type named %s takes a size or other types", syntax.name());
    }
    return new StructType(syntax.name(), List.of(), List.of(), frozen);
  }

  /** SQL's FLOAT(n) asks for n bits of mantissa, and a 32-bit float has 24. */
  private static boolean needsDouble(TypeSyntax syntax) {
    return !syntax.sizes().isEmpty() && syntax.sizes().get(0) > 24;
  }

  private static int dimension(TypeSyntax vector) {
    int dimension = vector.sizes().size() == 1 ? vector.sizes().get(0) : 0;
    if (dimension < 1 || dimension > MAX_DIMENSIONS) {
      throw SqlState.INVALID_DEFINITION.error(
          "A vector needs a size from 1 to %,d, as in vector<float, 3>", MAX_DIMENSIONS);
    }
    return dimension;
  }
}

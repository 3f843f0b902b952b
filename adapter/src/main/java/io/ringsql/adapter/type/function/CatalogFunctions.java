package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.BOOLEAN;
import static io.ringsql.adapter.type.function.Type.DECIMAL;
import static io.ringsql.adapter.type.function.Type.INT;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.runtime.CatalogLookup;
import io.ringsql.adapter.type.runtime.CatalogLookup.ObjectKind;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The functions of {@code pg_catalog}, which only a session over PostgreSQL's protocol finds. */
public final class CatalogFunctions {
  /** Starts the name of each in the library. */
  public static final String PREFIX = "PG_CATALOG.";

  /** The one database that a client sees. */
  public static final String DATABASE = "ringsql";

  public static final long DATABASE_OID = 5;

  static final String ANCESTORS = "PG_PARTITION_ANCESTORS";

  private static final long TABLESPACE_OID = 1663;
  private static final int UTF8 = 6;
  private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  /** Computes a result from arguments that are not null. */
  private interface Body {
    @Nullable Object apply(CatalogLookup catalog, Object[] values);
  }

  private final LibraryBuilder library;

  private CatalogFunctions(LibraryBuilder library) {
    this.library = library;
  }

  static void define(LibraryBuilder library) {
    CatalogFunctions functions = new CatalogFunctions(library);
    functions.defineSession();
    functions.defineNames();
    functions.defineDefinitions();
    functions.defineSizes();
  }

  private void defineSession() {
    constant("VERSION", TEXT, "PostgreSQL 15.0 (RingSQL " + ContextFunctions.readVersion() + ")");
    constant("CURRENT_DATABASE CURRENT_CATALOG", TEXT, DATABASE);
    constant("PG_CLIENT_ENCODING GETDATABASEENCODING", TEXT, "UTF8");
    constant("PG_IS_IN_RECOVERY", BOOLEAN, false);
    constant("PG_MY_TEMP_SCHEMA", BIGINT, 0L);
    constant("PG_IS_OTHER_TEMP_SCHEMA", BOOLEAN, false, BIGINT);
    // A pool calls it on each connection that it takes back. No session holds such a lock.
    constant("PG_ADVISORY_UNLOCK_ALL", TEXT, "");
    // Tools pass it on to the functions of rights, so even a server without users needs a name.
    library.add(
        prefixed("CURRENT_USER CURRENT_ROLE SESSION_USER USER"),
        List.of(),
        TEXT,
        (values, context) -> requireNonNullElse(context.environment().user(), DATABASE));
    library.add(
        prefixed("PG_POSTMASTER_START_TIME"),
        List.of(),
        Type.TIMESTAMPTZ,
        (values, context) ->
            Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime()));
    add("PG_BACKEND_PID", INT, (catalog, values) -> catalog.sessionId());
    library.add(prefixed("PG_ENCODING_TO_CHAR"), INT, TEXT, code -> code == UTF8 ? "UTF8" : "");
    library.add(
        prefixed("PG_CHAR_TO_ENCODING"),
        TEXT,
        INT,
        name -> name.matches("(?i)utf-?8|unicode") ? UTF8 : -1);
    library.add(
        prefixed("CURRENT_SCHEMAS"),
        new ArrayOverload(
            new FixedOverload(
                List.of(Domain.BOOLEAN),
                Domain.TEXT,
                (values, context) ->
                    Stream.concat(
                            (Boolean) values[0] ? Stream.of("pg_catalog") : Stream.empty(),
                            context.catalog().searchPath().stream())
                        .distinct()
                        .toList())));
  }

  private void defineNames() {
    for (CatalogType type : CatalogType.values()) {
      ObjectKind kind = type.names();
      if (kind != null) {
        library.add(
            prefixed("TO_" + type), (types, operands) -> bindLookup(types, operands, type, kind));
      }
    }
    visibility("PG_TABLE_IS_VISIBLE", ObjectKind.RELATION);
    visibility("PG_TYPE_IS_VISIBLE", ObjectKind.TYPE);
    visibility("PG_FUNCTION_IS_VISIBLE", ObjectKind.FUNCTION);
    // All of these are in pg_catalog.
    for (String kind :
        List.of(
            "COLLATION",
            "CONVERSION",
            "OPCLASS",
            "OPERATOR",
            "OPFAMILY",
            "STATISTICS_OBJ",
            "TS_CONFIG",
            "TS_DICT",
            "TS_PARSER",
            "TS_TEMPLATE")) {
      constant("PG_" + kind + "_IS_VISIBLE", BOOLEAN, true, BIGINT);
    }
    add(
        "PG_GET_USERBYID",
        TEXT,
        (catalog, values) ->
            requireNonNullElse(
                catalog.roleName((Long) values[0]), "unknown (OID=" + values[0] + ")"),
        BIGINT);
    library.add(prefixed("FORMAT_TYPE"), CatalogFunctions::bindFormatType);
    library.add(prefixed("PG_TYPEOF"), CatalogFunctions::bindTypeOf);
    library.add(prefixed("OIDVECTORTYPES"), CatalogFunctions::bindTypeList);
  }

  private void visibility(String name, ObjectKind kind) {
    add(name, BOOLEAN, (catalog, values) -> catalog.isVisible(kind, (Long) values[0]), BIGINT);
  }

  private void defineDefinitions() {
    // The catalog holds an expression as its SQL.
    library.add(prefixed("PG_GET_EXPR"), TEXT, BIGINT, TEXT, (sql, table) -> sql);
    library.add(prefixed("PG_GET_EXPR"), TEXT, BIGINT, BOOLEAN, TEXT, (sql, table, pretty) -> sql);
    add(
        "PG_GET_INDEXDEF",
        TEXT,
        (catalog, values) -> catalog.indexDefinition((Long) values[0], 0, false),
        BIGINT);
    add(
        "PG_GET_INDEXDEF",
        TEXT,
        (catalog, values) ->
            catalog.indexDefinition(
                (Long) values[0], Ints.saturatedCast((Long) values[1]), (Boolean) values[2]),
        BIGINT,
        BIGINT,
        BOOLEAN);
    Body constraint =
        (catalog, values) ->
            catalog.constraintDefinition(
                (Long) values[0], values.length > 1 && (Boolean) values[1]);
    add("PG_GET_CONSTRAINTDEF", TEXT, constraint, BIGINT);
    add("PG_GET_CONSTRAINTDEF", TEXT, constraint, BIGINT, BOOLEAN);
    Body view = (catalog, values) -> catalog.viewDefinition((Long) values[0]);
    ofRelation("PG_GET_VIEWDEF", TEXT, view);
    ofRelation("PG_GET_VIEWDEF", TEXT, view, BOOLEAN);
    ofRelation("PG_GET_VIEWDEF", TEXT, view, INT);
    ofRelation(
        "PG_GET_SERIAL_SEQUENCE",
        TEXT,
        (catalog, values) -> catalog.sequenceOf((Long) values[0], (String) values[1]),
        TEXT);

    add("OBJ_DESCRIPTION", TEXT, (catalog, values) -> catalog.comment((Long) values[0], 0), BIGINT);
    add(
        "OBJ_DESCRIPTION",
        TEXT,
        (catalog, values) ->
            values[1].equals("pg_class") ? catalog.comment((Long) values[0], 0) : null,
        BIGINT,
        TEXT);
    add(
        "COL_DESCRIPTION",
        TEXT,
        (catalog, values) ->
            catalog.comment((Long) values[0], Ints.saturatedCast((Long) values[1])),
        BIGINT,
        BIGINT);

    ofFunction("PG_GET_FUNCTION_RESULT", "\"any\"");
    ofFunction("PG_GET_FUNCTION_ARGUMENTS PG_GET_FUNCTION_IDENTITY_ARGUMENTS", "VARIADIC \"any\"");

    // No OID names a thing of these kinds, or one that has what is asked for.
    constant("SHOBJ_DESCRIPTION", TEXT, null, BIGINT, TEXT);
    constant(
        "PG_GET_PARTKEYDEF PG_GET_PARTITION_CONSTRAINTDEF PG_GET_RULEDEF PG_GET_TRIGGERDEF"
            + " PG_GET_STATISTICSOBJDEF PG_GET_STATISTICSOBJDEF_COLUMNS PG_GET_FUNCTIONDEF"
            + " PG_GET_FUNCTION_SQLBODY PG_RELATION_FILEPATH",
        TEXT,
        null,
        BIGINT);
    constant("PG_GET_RULEDEF PG_GET_TRIGGERDEF", TEXT, null, BIGINT, BOOLEAN);
    constant("PG_TABLESPACE_LOCATION", TEXT, "", BIGINT);
    ofRelation("PG_RELATION_IS_PUBLISHABLE", BOOLEAN, (catalog, values) -> false);
    // It returns rows, but none for a table that is not a partition.
    for (Domain relation : List.of(Domain.BIGINT, Domain.TEXT)) {
      library.add(
          ANCESTORS,
          new ArrayOverload(
              new FixedOverload(List.of(relation), Domain.BIGINT, (values, context) -> List.of())));
    }
  }

  private void ofFunction(String names, String answer) {
    add(
        names,
        TEXT,
        (catalog, values) ->
            catalog.nameOf(ObjectKind.FUNCTION, (Long) values[0]) == null ? null : answer,
        BIGINT);
  }

  private void defineSizes() {
    Body size = (catalog, values) -> catalog.size((Long) values[0]);
    ofRelation("PG_RELATION_SIZE PG_TABLE_SIZE PG_TOTAL_RELATION_SIZE", BIGINT, size);
    ofRelation(
        "PG_RELATION_SIZE",
        BIGINT,
        (catalog, values) ->
            values[1].equals("main") ? size.apply(catalog, values) : Long.valueOf(0),
        TEXT);
    // The stores count neither of these.
    ofRelation("PG_INDEXES_SIZE PG_STAT_GET_NUMSCANS", BIGINT, (catalog, values) -> null);
    for (Type<?> database : List.of(BIGINT, TEXT)) {
      add(
          "PG_DATABASE_SIZE",
          BIGINT,
          (catalog, values) -> isDatabase(values[0]) ? catalog.databaseSize() : null,
          database);
    }
    add(
        "PG_TABLESPACE_SIZE",
        BIGINT,
        (catalog, values) -> values[0].equals(TABLESPACE_OID) ? catalog.databaseSize() : null,
        BIGINT);
    library.add(prefixed("PG_SIZE_PRETTY"), DECIMAL, TEXT, CatalogFunctions::prettySize);
  }

  /** Fails for another name. Another OID is just not this database. */
  static boolean isDatabase(Object nameOrOid) {
    if (nameOrOid instanceof String name && !name.equals(DATABASE)) {
      throw SqlState.NO_SUCH_OBJECT.error("Database %s does not exist", ValueText.excerpt(name));
    }
    return nameOrOid instanceof String || nameOrOid.equals(DATABASE_OID);
  }

  /** A unit is used while the rounded number is below 10,240. */
  private static String prettySize(BigDecimal bytes) {
    BigDecimal shown = bytes;
    int unit = 0;
    while (shown.abs().compareTo(BigDecimal.valueOf(10_240)) >= 0 && unit < SIZE_UNITS.size() - 1) {
      shown = bytes.divide(BigDecimal.valueOf(1024).pow(++unit), 0, RoundingMode.HALF_UP);
    }
    return shown.toPlainString() + " " + SIZE_UNITS.get(unit);
  }

  private static @Nullable Binding bindLookup(
      RingTypeFactory types, List<RelDataType> operands, CatalogType type, ObjectKind kind) {
    if (operands.size() != 1 || !CollectionFunctions.isText(operands.get(0))) {
      return null;
    }
    return CollectionFunctions.strict(
        types,
        List.of(types.typeFor(Domain.TEXT, true)),
        types.columnType(type.dataType(), true),
        (values, context) -> {
          Long oid = context.catalog().oidOf(kind, (String) values[0]);
          return oid == null ? null : CatalogCasts.nameOf(kind, oid, context);
        });
  }

  /** The modifier may be null, which differs from -1 only for {@code bpchar}. */
  private static @Nullable Binding bindFormatType(
      RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 2) {
      return null;
    }
    return new Binding(
        List.of(types.typeFor(Domain.BIGINT, true), types.typeFor(Domain.INT, true)),
        types.typeFor(Domain.TEXT, true),
        inputs ->
            (row, context) -> {
              Long oid = (Long) inputs.get(0).evaluate(row, context);
              Integer modifier = (Integer) inputs.get(1).evaluate(row, context);
              if (oid == null) {
                return null;
              } else if (oid == 0) {
                return CatalogCasts.nameOf(ObjectKind.TYPE, oid, context);
              }
              CatalogLookup catalog = context.catalog();
              return requireNonNullElse(
                  modifier == null
                      ? catalog.nameOf(ObjectKind.TYPE, oid)
                      : catalog.typeName(oid, modifier),
                  "???");
            });
  }

  private static @Nullable Binding bindTypeOf(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 1) {
      return null;
    }
    RelDataType given = operands.get(0);
    PgType type =
        Domain.of(given) == Domain.NULL
            ? PgType.UNKNOWN
            : PgType.of(RingTypeFactory.valueType(given));
    return new Binding(
        operands,
        types.columnType(CatalogType.REGTYPE.dataType(), true),
        inputs -> (row, context) -> type.sqlName());
  }

  private static @Nullable Binding bindTypeList(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 1 || CatalogType.of(operands.get(0)) != CatalogType.OIDVECTOR) {
      return null;
    }
    return CollectionFunctions.strict(
        types,
        operands,
        types.typeFor(Domain.TEXT, true),
        (values, context) ->
            ((List<?>) values[0])
                .stream()
                    .map(oid -> CatalogCasts.nameOf(ObjectKind.TYPE, (Long) oid, context))
                    .collect(joining(", ")));
  }

  private <T> void constant(
      String names, Type<T> result, @Nullable T value, Type<?>... parameters) {
    library.add(prefixed(names), List.of(parameters), result, (values, context) -> value);
  }

  private void add(String names, Type<?> result, Body body, Type<?>... parameters) {
    library.add(
        prefixed(names),
        List.of(parameters),
        result,
        (values, context) -> body.apply(context.catalog(), values));
  }

  /** Adds a function whose first operand is a relation's OID or name. The body gets the OID. */
  private void ofRelation(String names, Type<?> result, Body body, Type<?>... others) {
    for (Type<?> relation : List.of(BIGINT, TEXT)) {
      library.add(
          prefixed(names),
          Lists.asList(relation, others),
          result,
          (values, context) -> {
            if (values[0] instanceof String name) {
              values[0] = CatalogCasts.oidOf(ObjectKind.RELATION, name, context);
            }
            return body.apply(context.catalog(), values);
          });
    }
  }

  static String prefixed(String names) {
    return PREFIX + names.replace(" ", " " + PREFIX);
  }
}

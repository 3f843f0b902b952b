package io.ringsql.adapter.type.postgres;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.RowValue;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's types, with the facts of its {@code pg_type}, which clients have compiled in. */
public enum PgType {
  BOOL(16, 1, 'B', "boolean"),
  BYTEA(17, -1, 'U', "bytea"),
  CHAR(18, 1, 'Z', "\"char\""),
  NAME(19, 64, 'S', "name"),
  INT8(20, 8, 'N', "bigint"),
  INT2(21, 2, 'N', "smallint"),
  INT2VECTOR(22, -1, 'A', "int2vector"),
  INT4(23, 4, 'N', "integer"),
  REGPROC(24, 4, 'N', "regproc"),
  TEXT(25, -1, 'S', "text"),
  OID(26, 4, 'N', "oid"),
  XID(28, 4, 'U', "xid"),
  OIDVECTOR(30, -1, 'A', "oidvector"),
  JSON(114, -1, 'U', "json"),
  PG_NODE_TREE(194, -1, 'Z', "pg_node_tree"),
  FLOAT4(700, 4, 'N', "real"),
  FLOAT8(701, 8, 'N', "double precision"),
  UNKNOWN(705, -2, 'X', "unknown"),
  INET(869, -1, 'I', "inet"),
  ACLITEM(1033, 12, 'U', "aclitem"),
  BPCHAR(1042, -1, 'S', "character"),
  VARCHAR(1043, -1, 'S', "character varying"),
  DATE(1082, 4, 'D', "date"),
  TIME(1083, 8, 'D', "time without time zone"),
  TIMESTAMP(1114, 8, 'D', "timestamp without time zone"),
  TIMESTAMPTZ(1184, 8, 'D', "timestamp with time zone"),
  INTERVAL(1186, 16, 'T', "interval"),
  TIMETZ(1266, 12, 'D', "time with time zone"),
  NUMERIC(1700, -1, 'N', "numeric"),
  REGPROCEDURE(2202, 4, 'N', "regprocedure"),
  REGCLASS(2205, 4, 'N', "regclass"),
  REGTYPE(2206, 4, 'N', "regtype"),
  RECORD(2249, -1, 'P', "record"),
  ANY(2276, 4, 'P', "\"any\""),
  VOID(2278, 4, 'P', "void"),
  UUID(2950, 16, 'U', "uuid"),
  JSONB(3802, -1, 'U', "jsonb"),
  REGNAMESPACE(4089, 4, 'N', "regnamespace"),
  REGROLE(4096, 4, 'N', "regrole"),
  BOOL_ARRAY(1000, BOOL),
  BYTEA_ARRAY(1001, BYTEA),
  CHAR_ARRAY(1002, CHAR),
  NAME_ARRAY(1003, NAME),
  INT8_ARRAY(1016, INT8),
  INT2_ARRAY(1005, INT2),
  INT2VECTOR_ARRAY(1006, INT2VECTOR),
  INT4_ARRAY(1007, INT4),
  REGPROC_ARRAY(1008, REGPROC),
  TEXT_ARRAY(1009, TEXT),
  OID_ARRAY(1028, OID),
  XID_ARRAY(1011, XID),
  OIDVECTOR_ARRAY(1013, OIDVECTOR),
  JSON_ARRAY(199, JSON),
  FLOAT4_ARRAY(1021, FLOAT4),
  FLOAT8_ARRAY(1022, FLOAT8),
  INET_ARRAY(1041, INET),
  ACLITEM_ARRAY(1034, ACLITEM),
  BPCHAR_ARRAY(1014, BPCHAR),
  VARCHAR_ARRAY(1015, VARCHAR),
  DATE_ARRAY(1182, DATE),
  TIME_ARRAY(1183, TIME),
  TIMESTAMP_ARRAY(1115, TIMESTAMP),
  TIMESTAMPTZ_ARRAY(1185, TIMESTAMPTZ),
  INTERVAL_ARRAY(1187, INTERVAL),
  TIMETZ_ARRAY(1270, TIMETZ),
  NUMERIC_ARRAY(1231, NUMERIC),
  REGPROCEDURE_ARRAY(2207, REGPROCEDURE),
  REGCLASS_ARRAY(2210, REGCLASS),
  REGTYPE_ARRAY(2211, REGTYPE),
  RECORD_ARRAY(2287, RECORD),
  UUID_ARRAY(2951, UUID),
  JSONB_ARRAY(3807, JSONB),
  REGNAMESPACE_ARRAY(4090, REGNAMESPACE),
  REGROLE_ARRAY(4097, REGROLE);

  private static final Map<Integer, PgType> BY_OID =
      Maps.uniqueIndex(List.of(values()), PgType::oid);
  private static final Map<String, PgType> BY_NAME =
      Maps.uniqueIndex(List.of(values()), PgType::typeName);

  private final int oid;
  private final int length;
  private final char category;
  private final String typeName;
  private final String sqlName;
  private final @Nullable PgType element;

  PgType(int oid, int length, char category, String sqlName) {
    this.oid = oid;
    this.length = length;
    this.category = category;
    this.typeName = name().toLowerCase(Locale.ROOT);
    this.sqlName = sqlName;
    this.element = null;
  }

  PgType(int oid, PgType element) {
    this.oid = oid;
    this.length = -1;
    this.category = element.category == 'P' ? 'P' : 'A';
    this.typeName = "_" + element.typeName;
    this.sqlName = element.sqlName + "[]";
    this.element = element;
  }

  public static Optional<PgType> ofOid(int oid) {
    return Optional.ofNullable(BY_OID.get(oid));
  }

  /** Finds a type by its {@link #typeName}. */
  public static Optional<PgType> named(String typeName) {
    return Optional.ofNullable(BY_NAME.get(typeName));
  }

  public static PgType of(DataType type) {
    return of(ValueType.of(type));
  }

  /** Returns the type that clients see. What an array of scalars cannot hold is JSON. */
  public static PgType of(ValueType type) {
    Class<?> values = type.javaClass();
    ValueType element = type.element();
    if (values == Map.class || values == RowValue.class) {
      return JSON;
    } else if (element != null && type.name().endsWith("VECTOR")) {
      return type.name().equals("OIDVECTOR") ? OIDVECTOR : INT2VECTOR;
    } else if (element != null) {
      Class<?> parts = element.javaClass();
      return parts == List.class || parts == Map.class || parts == RowValue.class
          ? JSON
          : requireNonNullElse(of(element).array(), TEXT_ARRAY);
    }
    return switch (type.name()) {
      case "BOOLEAN" -> BOOL;
      case "TINYINT", "SMALLINT" -> INT2;
      case "INT" -> INT4;
      case "BIGINT", "COUNTER" -> INT8;
      case "VARINT", "DECIMAL" -> NUMERIC;
      case "FLOAT" -> FLOAT4;
      case "DOUBLE" -> FLOAT8;
      case "BLOB" -> BYTEA;
      case "TIMESTAMP" -> TIMESTAMPTZ;
      case "TIMESTAMP WITHOUT TIME ZONE" -> TIMESTAMP;
      case "TIMEUUID" -> UUID;
      case "DURATION" -> INTERVAL;
      case "ANY" -> TEXT;

      default ->
          named(type.name().toLowerCase(Locale.ROOT)).orElse(values == Bytes.class ? BYTEA : TEXT);
    };
  }

  public int oid() {
    return oid;
  }

  /** Returns the name in {@code pg_type}, such as {@code int4} or {@code _text}. */
  public String typeName() {
    return typeName;
  }

  /** Returns the name in SQL, such as {@code integer} or {@code text[]}. */
  public String sqlName() {
    return sqlName;
  }

  /** Returns the bytes of a value, or a negative number if that varies. */
  public int length() {
    return length;
  }

  /** Returns {@code typcategory}, such as N for numbers and A for arrays. */
  public char category() {
    return category;
  }

  /** Returns the type of the elements of an array or a vector. */
  public @Nullable PgType element() {
    return switch (this) {
      case INT2VECTOR -> INT2;
      case OIDVECTOR -> OID;
      default -> element;
    };
  }

  /** Returns the type of an array of this type, if there is one. */
  public @Nullable PgType array() {
    return BY_NAME.get("_" + typeName);
  }

  /** Says whether no column can have this type. */
  public boolean isPseudo() {
    return category == 'P' || this == UNKNOWN;
  }

  /** Says whether this is the type of its category that implicit casts prefer. */
  public boolean isPreferred() {
    return switch (this) {
      case BOOL, TEXT, OID, FLOAT8, INET, TIMESTAMPTZ, INTERVAL -> true;
      default -> false;
    };
  }

  public boolean isCollatable() {
    return element == null ? category == 'S' || this == PG_NODE_TREE : element.isCollatable();
  }
}

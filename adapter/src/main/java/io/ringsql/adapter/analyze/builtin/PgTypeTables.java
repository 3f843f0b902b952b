package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.analyze.pgcatalog.PgObject.Procedure;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TypeEntry;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.adapter.type.postgres.PgType;
import java.util.UUID;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe types, and what works on them. */
final class PgTypeTables {
  private static final int DEFAULT_COLLATION = 100;
  private static final int C_COLLATION = 950;
  private static final int FIRST_OPERATOR_CLASS = 5000;

  private record Named(int oid, String name) {}

  private PgTypeTables() {}

  static Stream<BuiltInTable> tables() {
    return Stream.of(
        types(), procedures(), languages(), accessMethods(), operatorClasses(), collations());
  }

  private static BuiltInTable types() {
    return PgTable.<TypeEntry>of("pg_type", 1247, catalog -> catalog.objects().types())
        .column("oid oid", TypeEntry::oid)
        .column("typname name", TypeEntry::name)
        .column("typnamespace oid", type -> type.namespace().oid())
        .constants("typowner oid 10")
        .column("typlen int2", type -> type.like().length())
        .column("typbyval bool", type -> isByValue(type.like()))
        .column("typtype char", PgTypeTables::kind)
        .column("typcategory char", PgTypeTables::category)
        .column("typispreferred bool", type -> type.like().isPreferred())
        .constants("typisdefined bool t")
        .column("typdelim char", type -> ",")
        .column("typrelid oid", TypeEntry::relation)
        .constants("typsubscript regproc -")
        .column("typelem oid", TypeEntry::element)
        .column("typarray oid", TypeEntry::array)
        .column("typinput regproc", type -> type.function("in"))
        .column("typoutput regproc", type -> type.function("out"))
        .column("typreceive regproc", type -> type.function("recv"))
        .column("typsend regproc", type -> type.function("send"))
        .constants("typmodin regproc -, typmodout regproc -, typanalyze regproc -")
        .column("typalign char", type -> alignment(type.like()))
        .column("typstorage char", type -> storage(type.like()))
        .constants("typnotnull bool f, typbasetype oid 0, typtypmod int4 -1, typndims int4 0")
        .column("typcollation oid", type -> collation(type.like()))
        .constants("typdefaultbin pg_node_tree, typdefault text, typacl aclitem[]")
        .keyedBy("oid", "typname");
  }

  /** Tells composite, pseudo and base types apart. */
  private static String kind(TypeEntry type) {
    if (type.relation() != 0) {
      return "c";
    }
    return type.isBuiltIn() && type.like().isPseudo() ? "p" : "b";
  }

  private static String category(TypeEntry type) {
    if (type.isBuiltIn()) {
      return String.valueOf(type.like().category());
    }
    return type.relation() != 0 ? "C" : "A";
  }

  static boolean isByValue(PgType type) {
    return type.length() > 0 && type.length() <= Long.BYTES;
  }

  static String alignment(PgType type) {
    PgType element = type.element();
    if (element != null) {
      return alignment(element).equals("d") ? "d" : "i";
    }
    return switch (type) {
      case BOOL, CHAR, NAME, UNKNOWN, UUID -> "c";
      case INT2 -> "s";
      case INT8, FLOAT8, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL, RECORD -> "d";
      default -> "i";
    };
  }

  static String storage(PgType type) {
    return switch (type) {
      case NUMERIC, INET -> "m";
      case INT2VECTOR, OIDVECTOR -> "p";
      default -> type.length() == -1 ? "x" : "p";
    };
  }

  static int collation(PgType type) {
    if (type == PgType.NAME || type == PgType.NAME_ARRAY) {
      return C_COLLATION;
    }
    return type.isCollatable() ? DEFAULT_COLLATION : 0;
  }

  /** Each type has one order, and so one operator class. */
  static int operatorClass(PgType type) {
    return FIRST_OPERATOR_CLASS + type.oid();
  }

  /** A function's overloads are one row, which takes and gives any type. */
  private static BuiltInTable procedures() {
    return PgTable.<Procedure>of("pg_proc", 1255, catalog -> catalog.objects().procedures())
        .column("oid oid", Procedure::oid)
        .column("proname name", Procedure::name)
        .constants(
            """
            pronamespace oid 11, proowner oid 10, prolang oid 12, procost float4 1,
            prorows float4 0, provariadic oid 2276, prosupport regproc -""")
        .column(
            "prokind char",
            each ->
                switch (each.kind()) {
                  case SCALAR -> "f";
                  case AGGREGATE -> "a";
                  case WINDOW -> "w";
                })
        .constants("prosecdef bool f, proleakproof bool f, proisstrict bool f")
        .column("proretset bool", each -> Library.returnsRows(each.name()))
        .column("provolatile char", each -> isVolatile(each) ? "v" : "s")
        .constants(
            """
            proparallel char u, pronargs int2 1, pronargdefaults int2 0, prorettype oid 2276,
            proargtypes oidvector {2276}, proallargtypes oid[] {2276}, proargmodes char[] {v},
            proargnames text[], proargdefaults pg_node_tree, protrftypes oid[]""")
        .column("prosrc", Procedure::name)
        .constants("probin text, prosqlbody pg_node_tree, proconfig text[], proacl aclitem[]")
        .keyedBy("oid", "proname");
  }

  private static boolean isVolatile(Procedure procedure) {
    Routine routine = Library.find(procedure.name());
    return routine != null && !routine.isDeterministic();
  }

  private static PgTable<Named> named(String table, int oid, String nameColumn, Named... rows) {
    return PgTable.<Named>of(table, oid, catalog -> Stream.of(rows))
        .column("oid oid", Named::oid)
        .column(nameColumn + " name", Named::name);
  }

  private static BuiltInTable languages() {
    return named("pg_language", 2612, "lanname", new Named(12, "internal"))
        .constants(
            """
            lanowner oid 10, lanispl bool f, lanpltrusted bool f, lanplcallfoid oid 0,
            laninline oid 0, lanvalidator oid 0, lanacl aclitem[]""")
        .build();
  }

  private static BuiltInTable accessMethods() {
    return named(
            "pg_am",
            2601,
            "amname",
            new Named(PgRelationTables.HEAP, "heap"),
            new Named(PgRelationTables.BTREE, "btree"),
            new Named(PgRelationTables.GIN, "gin"))
        .constants("amhandler regproc -")
        .column("amtype char", each -> each.oid() == PgRelationTables.HEAP ? "t" : "i")
        .build();
  }

  private static BuiltInTable operatorClasses() {
    return PgTable.<PgType>of(
            "pg_opclass",
            2616,
            catalog -> Stream.of(PgType.values()).filter(type -> !type.isPseudo()))
        .column("oid oid", PgTypeTables::operatorClass)
        .column("opcmethod oid", type -> PgRelationTables.BTREE)
        .column("opcname name", type -> type.typeName() + "_ops")
        .constants("opcnamespace oid 11, opcowner oid 10, opcfamily oid 0")
        .column("opcintype oid", PgType::oid)
        .constants("opcdefault bool t, opckeytype oid 0")
        .build();
  }

  /** All sort by code point. */
  private static BuiltInTable collations() {
    return named(
            "pg_collation",
            3456,
            "collname",
            new Named(DEFAULT_COLLATION, "default"),
            new Named(C_COLLATION, "C"),
            new Named(951, "POSIX"))
        .constants("collnamespace oid 11, collowner oid 10")
        .column("collprovider char", each -> each.oid() == DEFAULT_COLLATION ? "d" : "c")
        .constants("collisdeterministic bool t, collencoding int4 -1")
        .column("collcollate", each -> each.oid() == DEFAULT_COLLATION ? null : each.name())
        .column("collctype", each -> each.oid() == DEFAULT_COLLATION ? null : each.name())
        .constants("colliculocale, collversion")
        .build();
  }
}

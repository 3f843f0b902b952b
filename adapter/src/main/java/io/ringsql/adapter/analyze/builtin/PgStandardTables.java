package io.ringsql.adapter.analyze.builtin;

import static io.ringsql.adapter.analyze.builtin.InformationSchema.yesOrNo;

import io.ringsql.adapter.analyze.pgcatalog.PgCatalog;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Attribute;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Namespace;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Numbering;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TableConstraint;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.runtime.CatalogLookup;
import io.ringsql.storage.schema.Sequence;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of {@code information_schema} as PostgreSQL has them. It names types in its own words,
 * and leaves out materialized views, which tools look for in {@code pg_class}.
 */
final class PgStandardTables {
  private static final int MAX_TEXT_BYTES = 1 << 30;
  private static final int MAX_SECOND_DIGITS = 6;

  /** A column, with the sequence of its identity. */
  private record Listed(Relation table, Attribute attribute, @Nullable Sequence identity) {
    StandardType standard() {
      return StandardType.of(attribute.column());
    }

    PgType type() {
      return attribute.type().type();
    }

    @Nullable Object ofIdentity(Function<Sequence, Object> part) {
      return identity == null ? null : part.apply(identity).toString();
    }
  }

  private record KeyPart(TableConstraint constraint, Attribute column) {}

  private record Privilege(Relation table, String name) {}

  private PgStandardTables() {}

  static Stream<BuiltInTable> tables() {
    return Stream.of(
        schemata(),
        allTables(),
        views(),
        columns(),
        sequences(),
        tableConstraints(),
        keyColumnUsage(),
        constraintColumnUsage(),
        checkConstraints(),
        privileges("table_privileges", 13_110),
        privileges("role_table_grants", 13_111),
        characterSets());
  }

  private static Stream<Relation> listed(PgCatalog catalog) {
    return catalog
        .objects()
        .relations()
        .filter(each -> each.kind() == Relation.Kind.TABLE || each.kind() == Relation.Kind.VIEW);
  }

  private static <T> PgTable<T> ofTable(PgTable<T> view, Function<T, Relation> table) {
    return view.constants("table_catalog name ringsql")
        .column("table_schema name", each -> table.apply(each).keyspace())
        .column("table_name name", each -> table.apply(each).name());
  }

  private static BuiltInTable schemata() {
    return PgTable.<Namespace>standard(
            "schemata", 13_101, catalog -> catalog.objects().namespaces())
        .constants("catalog_name name ringsql")
        .column("schema_name name", Namespace::name)
        .ofSession("schema_owner name", (catalog, each) -> catalog.owner())
        .constants(
            """
            default_character_set_catalog, default_character_set_schema,
            default_character_set_name, sql_path""")
        .keyedBy("schema_name");
  }

  private static BuiltInTable allTables() {
    return ofTable(
            PgTable.<Relation>standard("tables", 13_102, PgStandardTables::listed), each -> each)
        .column("table_type", each -> each.kind() == Relation.Kind.TABLE ? "BASE TABLE" : "VIEW")
        .constants(
            """
            self_referencing_column_name, reference_generation, user_defined_type_catalog,
            user_defined_type_schema, user_defined_type_name""")
        .column("is_insertable_into", each -> yesOrNo(each.isWritable()))
        .constants("is_typed text NO, commit_action")
        .keyedBy("table_schema", "table_name");
  }

  private static BuiltInTable views() {
    return ofTable(
            PgTable.<Relation>standard(
                "views", 13_103, catalog -> catalog.objects().relations(Relation.Kind.VIEW)),
            each -> each)
        .ofSession("view_definition", (catalog, each) -> catalog.viewDefinition(each.oid()))
        .constants(
            """
            check_option text NONE, is_updatable text NO, is_insertable_into text NO,
            is_trigger_updatable text NO, is_trigger_deletable text NO,
            is_trigger_insertable_into text NO""")
        .keyedBy("table_schema", "table_name");
  }

  private static BuiltInTable columns() {
    return ofTable(
            PgTable.<Listed>standard("columns", 13_104, PgStandardTables::allColumns),
            Listed::table)
        .column("column_name name", each -> each.attribute().name())
        .column("ordinal_position int4", each -> each.attribute().number())
        .ofSession("column_default", (catalog, each) -> catalog.defaultOf(each.attribute()))
        .column("is_nullable", each -> yesOrNo(!each.attribute().notNull()))
        .column(
            "data_type", each -> each.type().element() == null ? each.type().sqlName() : "ARRAY")
        .column("character_maximum_length int4", each -> each.standard().length())
        .column(
            "character_octet_length int4",
            each ->
                each.type() == PgType.TEXT
                    ? Integer.valueOf(MAX_TEXT_BYTES)
                    : each.standard().octetLength())
        .column(
            "numeric_precision int4",
            each ->
                each.type() == PgType.INT2
                    ? Integer.valueOf(Short.SIZE)
                    : each.standard().precision())
        .column("numeric_precision_radix int4", each -> each.standard().radix())
        .column("numeric_scale int4", each -> each.standard().scale())
        .column("datetime_precision int4", each -> secondDigits(each.standard()))
        .constants(
            """
            interval_type, interval_precision int4, character_set_catalog, character_set_schema,
            character_set_name, collation_catalog, collation_schema, collation_name,
            domain_catalog, domain_schema, domain_name, udt_catalog name ringsql,
            udt_schema name pg_catalog""")
        .column("udt_name name", each -> each.type().typeName())
        .constants("scope_catalog, scope_schema, scope_name, maximum_cardinality int4")
        .column("dtd_identifier", each -> Integer.toString(each.attribute().number()))
        .constants("is_self_referencing text NO")
        .column("is_identity", each -> yesOrNo(each.identity() != null))
        .column(
            "identity_generation",
            each -> InformationSchema.generation(each.attribute().column().rules().identity()))
        .column("identity_start", each -> each.ofIdentity(Sequence::start))
        .column("identity_increment", each -> each.ofIdentity(Sequence::increment))
        .column("identity_maximum", each -> each.ofIdentity(Sequence::max))
        .column("identity_minimum", each -> each.ofIdentity(Sequence::min))
        .column(
            "identity_cycle", each -> yesOrNo(each.identity() != null && each.identity().cycle()))
        .constants("is_generated text NEVER, generation_expression")
        .column(
            "is_updatable",
            each -> yesOrNo(each.table().isWritable() && !each.attribute().column().isKey()))
        .keyedBy("table_schema", "table_name", "column_name");
  }

  private static Stream<Listed> allColumns(PgCatalog catalog) {
    Function<Attribute, @Nullable Sequence> identity =
        column ->
            catalog
                .objects()
                .sequenceOf(column)
                .filter(Numbering::isIdentity)
                .map(Numbering::sequence)
                .orElse(null);
    return listed(catalog)
        .flatMap(
            table ->
                table.attributes().stream()
                    .map(each -> new Listed(table, each, identity.apply(each))));
  }

  private static @Nullable Integer secondDigits(StandardType type) {
    Integer digits = type.secondDigits();
    return digits == null ? null : Math.min(digits, MAX_SECOND_DIGITS);
  }

  private static BuiltInTable sequences() {
    return PgTable.<Numbering>standard(
            "sequences",
            13_105,
            catalog -> catalog.objects().sequences().filter(each -> !each.isIdentity()))
        .constants("sequence_catalog name ringsql")
        .column("sequence_schema name", each -> each.relation().keyspace())
        .column("sequence_name name", each -> each.relation().name())
        .column("data_type", each -> StandardType.of(each.sequence().type()).name())
        .column(
            "numeric_precision int4", each -> StandardType.of(each.sequence().type()).precision())
        .constants("numeric_precision_radix int4 2, numeric_scale int4 0")
        .column("start_value", each -> Long.toString(each.sequence().start()))
        .column("minimum_value", each -> Long.toString(each.sequence().min()))
        .column("maximum_value", each -> Long.toString(each.sequence().max()))
        .column("increment", each -> Long.toString(each.sequence().increment()))
        .column("cycle_option", each -> yesOrNo(each.sequence().cycle()))
        .keyedBy("sequence_schema", "sequence_name");
  }

  private static <T> PgTable<T> ofConstraint(
      PgTable<T> view, Function<T, TableConstraint> constraint) {
    return view.constants("constraint_catalog name ringsql")
        .column("constraint_schema name", each -> constraint.apply(each).table().keyspace())
        .column("constraint_name name", each -> constraint.apply(each).name());
  }

  private static BuiltInTable tableConstraints() {
    PgTable<TableConstraint> view =
        PgTable.standard("table_constraints", 13_106, catalog -> catalog.objects().constraints());
    return ofTable(ofConstraint(view, each -> each), TableConstraint::table)
        .column("constraint_type", each -> each.kind().words())
        .constants("is_deferrable text NO, initially_deferred text NO, enforced text YES")
        .column("nulls_distinct", each -> each.kind() == TableConstraint.Kind.UNIQUE ? "YES" : null)
        .keyedBy("table_schema", "table_name");
  }

  private static Stream<KeyPart> parts(PgCatalog catalog) {
    return catalog
        .objects()
        .constraints()
        .flatMap(each -> each.columns().stream().map(column -> new KeyPart(each, column)));
  }

  private static BuiltInTable keyColumnUsage() {
    PgTable<KeyPart> view =
        PgTable.standard(
            "key_column_usage",
            13_107,
            catalog -> parts(catalog).filter(each -> each.constraint().check() == null));
    return ofTable(ofConstraint(view, KeyPart::constraint), each -> each.constraint().table())
        .column("column_name name", each -> each.column().name())
        .column(
            "ordinal_position int4", each -> each.constraint().columns().indexOf(each.column()) + 1)
        .constants("position_in_unique_constraint int4")
        .keyedBy("table_schema", "table_name");
  }

  private static BuiltInTable constraintColumnUsage() {
    PgTable<KeyPart> view =
        PgTable.standard("constraint_column_usage", 13_108, PgStandardTables::parts);
    ofTable(view, each -> each.constraint().table())
        .column("column_name name", each -> each.column().name());
    return ofConstraint(view, KeyPart::constraint).keyedBy("table_schema", "table_name");
  }

  private static BuiltInTable checkConstraints() {
    PgTable<TableConstraint> view =
        PgTable.standard(
            "check_constraints",
            13_109,
            catalog -> catalog.objects().constraints().filter(each -> each.check() != null));
    return ofConstraint(view, each -> each)
        .column("check_clause", each -> "(" + each.condition() + ")")
        .keyedBy("constraint_schema", "constraint_name");
  }

  private static BuiltInTable privileges(String name, int oid) {
    PgTable<Privilege> view =
        PgTable.<Privilege>standard(
                name, oid, catalog -> listed(catalog).flatMap(table -> privileges(catalog, table)))
            .ofSession("grantor name", (catalog, each) -> catalog.owner())
            .ofSession("grantee name", (catalog, each) -> catalog.user());
    return ofTable(view, Privilege::table)
        .column("privilege_type", Privilege::name)
        .constants("is_grantable text NO")
        .column("with_hierarchy", each -> yesOrNo(each.name().equals("SELECT")))
        .keyedBy("table_schema", "table_name");
  }

  private static Stream<Privilege> privileges(PgCatalog catalog, Relation table) {
    boolean writes =
        Boolean.TRUE.equals(
            catalog.mayChange(catalog.user(), CatalogLookup.ObjectKind.RELATION, table.oid()));
    return (writes
            ? Stream.of("SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE")
            : Stream.of("SELECT"))
        .map(name -> new Privilege(table, name));
  }

  private static BuiltInTable characterSets() {
    return PgTable.<PgCatalog>standard("character_sets", 13_112, Stream::of)
        .constants(
            """
            character_set_catalog name, character_set_schema name, character_set_name name UTF8,
            character_repertoire name UCS, form_of_use name UTF8,
            default_collate_catalog name ringsql, default_collate_schema name pg_catalog,
            default_collate_name name C""")
        .keyedBy("character_set_name");
  }
}

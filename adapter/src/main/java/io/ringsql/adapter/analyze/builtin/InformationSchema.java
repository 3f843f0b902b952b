package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.analyze.ddl.SchemaText;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL standard's description of a schema, with the columns that tools ask of PostgreSQL. */
final class InformationSchema {
  static final String KEYSPACE = "information_schema";

  /** There are no catalogs, but tools join on these columns, and a null would match nothing. */
  static final String CATALOG = "ringsql";

  private static final String NO = "NO";

  /** A column, and its place from 1 in its table. */
  private record Placed(Table table, TableColumn column, int position) {
    StandardType type() {
      return StandardType.of(column);
    }
  }

  private record View(String keyspace, String name, String query) {
    static Stream<View> in(Keyspace keyspace) {
      return Stream.concat(
          keyspace.tables().values().stream()
              .filter(table -> table.view() != null)
              .map(
                  table ->
                      new View(
                          keyspace.name(), table.name(), new SchemaText(keyspace).query(table))),
          keyspace.definitions().map(view -> new View(keyspace.name(), view.name(), view.query())));
    }
  }

  private record NamedType(String keyspace, StructType type) {
    static Stream<NamedType> in(Keyspace keyspace) {
      return keyspace.types().values().stream().map(type -> new NamedType(keyspace.name(), type));
    }

    Stream<Attribute> attributes() {
      return IntStream.range(0, type.parts().size()).mapToObj(i -> new Attribute(this, i));
    }
  }

  private record Attribute(NamedType owner, int index) {
    DataType type() {
      return owner.type().parts().get(index);
    }
  }

  private InformationSchema() {}

  static Stream<BuiltInTable> tables() {
    return Stream.of(
        schemata(),
        allTables(),
        views(),
        columns(),
        userDefinedTypes(),
        attributes(),
        Sequences.table(),
        ConstraintTables.tableConstraints(),
        ConstraintTables.keyColumnUsage(),
        ConstraintTables.constraintColumnUsage(),
        ConstraintTables.checkConstraints(),
        ConstraintTables.referentialConstraints());
  }

  private static BuiltInTable schemata() {
    return BuiltInTable.<Keyspace>of(
            KEYSPACE, "schemata", snapshot -> snapshot.schema().keyspaces().values().stream())
        .always(CATALOG, "catalog_name")
        .text("schema_name", Keyspace::name)
        .always(
            null,
            "schema_owner",
            "default_character_set_catalog",
            "default_character_set_schema",
            "default_character_set_name",
            "sql_path")
        .keyedBy("schema_name");
  }

  private static BuiltInTable allTables() {
    return BuiltInTable.<Table>of(KEYSPACE, "tables", snapshot -> snapshot.schema().relations())
        .always(CATALOG, "table_catalog")
        .text("table_schema", Table::keyspace)
        .text("table_name", Table::name)
        .text("table_type", InformationSchema::tableType)
        .always(
            null,
            "self_referencing_column_name",
            "reference_generation",
            "user_defined_type_catalog",
            "user_defined_type_schema",
            "user_defined_type_name")
        .text("is_insertable_into", table -> yesOrNo(table.kind() == Table.Kind.TABLE))
        .always(NO, "is_typed")
        .always(null, "commit_action")
        .keyedBy("table_schema", "table_name");
  }

  private static BuiltInTable views() {
    return BuiltInTable.<View>of(KEYSPACE, "views", snapshot -> inKeyspaces(snapshot, View::in))
        .always(CATALOG, "table_catalog")
        .text("table_schema", View::keyspace)
        .text("table_name", View::name)
        .text("view_definition", View::query)
        .always("NONE", "check_option")
        .always(NO, "is_updatable", "is_insertable_into")
        .keyedBy("table_schema", "table_name");
  }

  private static BuiltInTable columns() {
    return BuiltInTable.<Placed>of(KEYSPACE, "columns", InformationSchema::placed)
        .always(CATALOG, "table_catalog")
        .text("table_schema", each -> each.table().keyspace())
        .text("table_name", each -> each.table().name())
        .text("column_name", each -> each.column().name())
        .integer("ordinal_position", Placed::position)
        .text("column_default", each -> each.column().rules().defaultValue())
        .text("is_nullable", each -> yesOrNo(!each.column().isDeclaredNotNull()))
        .text("data_type", each -> each.type().name())
        .integer("character_maximum_length", each -> each.type().length())
        .integer("character_octet_length", each -> each.type().octetLength())
        .integer("numeric_precision", each -> each.type().precision())
        .integer("numeric_precision_radix", each -> each.type().radix())
        .integer("numeric_scale", each -> each.type().scale())
        .integer("datetime_precision", each -> each.type().secondDigits())
        .always(null, "interval_type")
        .integer("interval_precision", each -> null)
        .always(
            null,
            "character_set_catalog",
            "character_set_schema",
            "character_set_name",
            "collation_catalog",
            "collation_schema",
            "collation_name",
            "domain_catalog",
            "domain_schema",
            "domain_name",
            "udt_catalog",
            "udt_schema")
        .text("udt_name", each -> each.column().type().cqlName())
        .always(NO, "is_self_referencing")
        .text("is_identity", each -> yesOrNo(each.column().rules().identity() != null))
        .text("identity_generation", each -> generation(each.column().rules().identity()))
        .always("NEVER", "is_generated")
        .always(null, "generation_expression")
        .text(
            "is_updatable",
            each -> yesOrNo(each.table().kind() == Table.Kind.TABLE && !each.column().isKey()))
        .keyedBy("table_schema", "table_name", "column_name");
  }

  private static BuiltInTable userDefinedTypes() {
    return BuiltInTable.<NamedType>of(
            KEYSPACE, "user_defined_types", snapshot -> inKeyspaces(snapshot, NamedType::in))
        .always(CATALOG, "user_defined_type_catalog")
        .text("user_defined_type_schema", NamedType::keyspace)
        .text("user_defined_type_name", each -> each.type().name())
        .always("STRUCTURED", "user_defined_type_category")
        .always("YES", "is_instantiable")
        .keyedBy("user_defined_type_schema", "user_defined_type_name");
  }

  private static BuiltInTable attributes() {
    return BuiltInTable.<Attribute>of(
            KEYSPACE,
            "attributes",
            snapshot -> inKeyspaces(snapshot, NamedType::in).flatMap(NamedType::attributes))
        .always(CATALOG, "udt_catalog")
        .text("udt_schema", each -> each.owner().keyspace())
        .text("udt_name", each -> each.owner().type().name())
        .text("attribute_name", each -> each.owner().type().fieldNames().get(each.index()))
        .integer("ordinal_position", each -> each.index() + 1)
        .always(null, "attribute_default")
        .always("YES", "is_nullable")
        .text("data_type", each -> StandardType.of(each.type()).name())
        .text("attribute_udt_name", each -> each.type().cqlName())
        .keyedBy("udt_schema", "udt_name", "attribute_name");
  }

  private static <T> Stream<T> inKeyspaces(Snapshot snapshot, Function<Keyspace, Stream<T>> items) {
    return snapshot.schema().keyspaces().values().stream().flatMap(items);
  }

  private static Stream<Placed> placed(Snapshot snapshot) {
    return snapshot
        .schema()
        .relations()
        .flatMap(
            table -> {
              List<TableColumn> columns = table.visibleColumns();
              return IntStream.range(0, columns.size())
                  .mapToObj(i -> new Placed(table, columns.get(i), i + 1));
            });
  }

  private static String tableType(Table table) {
    return switch (table.kind()) {
      case TABLE -> "BASE TABLE";
      case VIEW, SUMMARY -> "VIEW";
      case SYSTEM -> "SYSTEM TABLE";
    };
  }

  static @Nullable String generation(ColumnRules.@Nullable Identity identity) {
    if (identity == null) {
      return null;
    }
    return identity.always() ? "ALWAYS" : "BY DEFAULT";
  }

  static String yesOrNo(boolean yes) {
    return yes ? "YES" : NO;
  }
}

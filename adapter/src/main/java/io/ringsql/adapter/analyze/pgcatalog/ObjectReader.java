package io.ringsql.adapter.analyze.pgcatalog;

import io.ringsql.adapter.analyze.ddl.SchemaText;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Attribute;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.IndexKey;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Namespace;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Numbering;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TableConstraint;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TypeEntry;
import io.ringsql.adapter.type.postgres.PgColumnType;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the objects of keyspaces. The order is fixed, since OIDs can depend on it. */
final class ObjectReader {
  private static final Map<String, Integer> FIXED_NAMESPACES =
      Map.of(
          PgObjects.CATALOG_KEYSPACE, PgObjects.CATALOG.oid(),
          Schema.DEFAULT_KEYSPACE, 2200,
          PgObjects.STANDARD_KEYSPACE, 13_000);

  final List<Namespace> namespaces = new ArrayList<>();
  final List<Relation> relations = new ArrayList<>();
  final List<IndexKey> indexes = new ArrayList<>();
  final List<TableConstraint> constraints = new ArrayList<>();
  final List<Numbering> sequences = new ArrayList<>();
  final List<TypeEntry> types = new ArrayList<>();

  private final Oids oids;

  ObjectReader(Oids oids) {
    this.oids = oids;
  }

  void read(Keyspace keyspace) {
    String name = keyspace.name();
    Integer fixed = FIXED_NAMESPACES.get(name);
    Namespace namespace = new Namespace(fixed == null ? oids.of("keyspace", name) : fixed, name);
    namespaces.add(namespace);
    Map<String, Relation> tables = new HashMap<>();
    for (Table table : keyspace.relations()) {
      tables.put(table.name(), readTable(keyspace, namespace, table));
    }
    for (Index index : keyspace.indexes().values()) {
      Relation table = tables.get(index.table());
      if (table != null) {
        table
            .attribute(index.column())
            .ifPresent(column -> addIndex(table, index.name(), List.of(column), null));
      }
    }
    keyspace.sequences().values().forEach(each -> readSequence(namespace, each, tables));
    keyspace.types().forEach((typeName, type) -> readType(namespace, typeName, type));
  }

  private Relation readTable(Keyspace keyspace, Namespace namespace, Table table) {
    String name = table.name();
    if (table.kind() == Table.Kind.SYSTEM
        && table.id() != 0
        && PgObjects.isBuiltIn(table.keyspace())) {
      // A built-in table has its OID as its id. Those of PostgreSQL's views start here.
      Relation.Kind kind = table.id() < 12_000 ? Relation.Kind.TABLE : Relation.Kind.VIEW;
      int oid = (int) table.id();
      List<Attribute> columns = attributes(oid, namespace, name, table.columns(), false);
      return add(new Relation(oid, namespace, name, kind, 0, columns, table, null));
    }
    Summary summary = keyspace.summaries().get(name);
    SavedView view = summary == null ? keyspace.savedViews().get(name) : summary.definition();
    Relation.Kind kind;
    if (summary != null || (view == null && table.kind() == Table.Kind.VIEW)) {
      kind = Relation.Kind.MATERIALIZED_VIEW;
    } else {
      // The built-in tables that every session has are without an id.
      boolean computed = view != null || (table.kind() == Table.Kind.SYSTEM && table.id() == 0);
      kind = computed ? Relation.Kind.VIEW : Relation.Kind.TABLE;
    }
    String query = table.view() == null ? null : new SchemaText(keyspace).query(table);
    int oid = oids.of("relation", namespace.name(), name);
    Relation relation =
        add(
            new Relation(
                oid,
                namespace,
                name,
                kind,
                addRowType(namespace, "relation", name, oid),
                attributes(
                    oid, namespace, name, table.visibleColumns(), kind == Relation.Kind.TABLE),
                table,
                view == null ? query : view.query()));
    if (kind == Relation.Kind.TABLE) {
      readConstraints(relation, table);
    }
    return relation;
  }

  private void readConstraints(Relation relation, Table table) {
    if (!table.declaredKey().isEmpty()) {
      List<String> key = table.declaredKey().stream().map(TableColumn::name).toList();
      addKey(relation, table.primaryKeyName(), TableConstraint.Kind.PRIMARY_KEY, key);
    }
    table
        .options()
        .keyNames()
        .unique()
        .forEach((name, columns) -> addKey(relation, name, TableConstraint.Kind.UNIQUE, columns));
    for (Attribute column : relation.attributes()) {
      for (ColumnRules.Check check : column.column().rules().checks()) {
        int oid = oids.of("check", table.keyspace(), table.name(), check.name());
        constraints.add(
            new TableConstraint(
                oid,
                relation,
                check.name(),
                TableConstraint.Kind.CHECK,
                List.of(column),
                0,
                check));
      }
    }
  }

  private void addKey(Relation table, String name, TableConstraint.Kind kind, List<String> names) {
    List<Attribute> columns =
        names.stream().flatMap(each -> table.attribute(each).stream()).toList();
    int oid = oids.of("key", table.keyspace(), table.name(), name);
    constraints.add(
        new TableConstraint(
            oid, table, name, kind, columns, addIndex(table, name, columns, kind), null));
  }

  /** Returns the OID of the index, which belongs to a constraint unless {@code kind} is null. */
  private int addIndex(
      Relation table, String name, List<Attribute> columns, TableConstraint.@Nullable Kind kind) {
    int oid = oids.of(kind == null ? "index" : "key index", table.keyspace(), table.name(), name);
    List<Attribute> own = new ArrayList<>();
    for (Attribute each : columns) {
      own.add(
          new Attribute(
              oid,
              own.size() + 1,
              each.column().withRules(ColumnRules.NONE),
              each.type(),
              false,
              0));
    }
    Relation index =
        add(new Relation(oid, table.namespace(), name, Relation.Kind.INDEX, 0, own, null, null));
    indexes.add(
        new IndexKey(
            index, table, columns, kind != null, kind == TableConstraint.Kind.PRIMARY_KEY));
    return oid;
  }

  private void readSequence(Namespace namespace, Sequence sequence, Map<String, Relation> tables) {
    int oid = oids.of("relation", namespace.name(), sequence.name());
    Relation relation =
        add(
            new Relation(
                oid, namespace, sequence.name(), Relation.Kind.SEQUENCE, 0, List.of(), null, null));
    Sequence.Owner owner = sequence.owner();
    Relation table = owner == null ? null : tables.get(owner.table());
    sequences.add(
        new Numbering(
            relation,
            sequence,
            owner == null || table == null ? null : table.attribute(owner.column()).orElse(null)));
  }

  private void readType(Namespace namespace, String name, StructType type) {
    List<TableColumn> fields = new ArrayList<>();
    for (DataType part : type.parts()) {
      int place = fields.size();
      fields.add(
          new TableColumn(
              place, type.fieldNames().get(place), part, TableColumn.Role.REGULAR, false));
    }
    int oid = oids.of("type", namespace.name(), name);
    add(
        new Relation(
            oid,
            namespace,
            name,
            Relation.Kind.COMPOSITE_TYPE,
            addRowType(namespace, "type", name, oid),
            attributes(oid, namespace, name, fields, false),
            null,
            null));
  }

  /** Adds the type of a relation's rows and that of their arrays, and returns the first's OID. */
  private int addRowType(Namespace namespace, String kind, String name, int relation) {
    int row = oids.of("row", kind, namespace.name(), name);
    int array = oids.of("array", kind, namespace.name(), name);
    types.add(new TypeEntry(row, namespace, name, PgType.RECORD, relation, 0, array));
    types.add(new TypeEntry(array, namespace, "_" + name, PgType.RECORD_ARRAY, 0, row, 0));
    return row;
  }

  private List<Attribute> attributes(
      int relation, Namespace namespace, String name, List<TableColumn> columns, boolean hasRules) {
    List<Attribute> all = new ArrayList<>(columns.size());
    for (TableColumn column : columns) {
      all.add(
          new Attribute(
              relation,
              all.size() + 1,
              column,
              PgColumnType.of(column),
              hasRules && column.isDeclaredNotNull(),
              column.rules().defaultValue() == null
                  ? 0
                  : oids.of("default", namespace.name(), name, column.name())));
    }
    return all;
  }

  private Relation add(Relation relation) {
    relations.add(relation);
    return relation;
  }
}

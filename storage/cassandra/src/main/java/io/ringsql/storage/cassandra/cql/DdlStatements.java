package io.ringsql.storage.cassandra.cql;

import static io.ringsql.storage.cassandra.cql.CqlBuilder.names;
import static io.ringsql.storage.cassandra.cql.CqlBuilder.qualified;
import static io.ringsql.storage.type.Identifiers.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** DDL statements. CQL binds no values in these, so their text is written as quoted literals. */
public final class DdlStatements {
  /** The tokens that a view's condition may have. None starts a comment or ends the statement. */
  private static final Pattern CONDITION =
      Pattern.compile(
          "(?i)(?:\"[^\"]*+\"|'[^']*+'|(?!primary\\b)\\w++|-(?!-)|[\\s=<>!+.,:(){}\\[\\]])*+");

  private DdlStatements() {}

  public static String createKeyspace(String name, Replication replication) {
    return "CREATE KEYSPACE " + quote(name) + with(replication);
  }

  public static String alterKeyspace(String name, Replication replication) {
    return "ALTER KEYSPACE " + quote(name) + with(replication);
  }

  private static String with(Replication replication) {
    StringJoiner options = new StringJoiner(", ", "{", "}");
    if (replication instanceof Replication.PerDatacenter each) {
      options.add("'class': 'NetworkTopologyStrategy'");
      each.factors().forEach((place, factor) -> options.add(literal(place) + ": " + factor));
    } else {
      options.add("'class': 'SimpleStrategy'").add("'replication_factor': " + replication.factor());
    }
    return " WITH replication = " + options;
  }

  public static String dropKeyspace(String name) {
    return "DROP KEYSPACE " + quote(name);
  }

  /** The options are all that the table is to have, even its default TTL. */
  public static String createTable(Table table, Map<String, Object> options) {
    StringJoiner parts = new StringJoiner(", ", " (", ")");
    for (TableColumn column : table.columns()) {
      parts.add(column(column.name(), column.type(), column.isStatic()));
    }
    parts.add(primaryKey(table));
    return "CREATE TABLE " + nameOf(table) + parts + with(clusteringOrder(table), options);
  }

  public static String createView(Table view, ViewQuery query, Map<String, Object> options) {
    if (!CONDITION.matcher(query.condition()).matches()) {
      throw SqlState.INVALID_DEFINITION.error(
          "The condition of %s may only compare columns with constants: %s",
          view.qualifiedName(), query.condition());
    }
    return "CREATE MATERIALIZED VIEW %s AS SELECT %s FROM %s WHERE %s %s%s"
        .formatted(
            nameOf(view),
            query.allColumns() ? "*" : names(view.columns()),
            qualified(view.keyspace(), query.base()),
            query.condition(),
            primaryKey(view),
            with(clusteringOrder(view), options));
  }

  /** Returns a change of some options of a table or a view. */
  public static String setOptions(Table table, Map<String, Object> options) {
    return alter(table) + with(List.of(), options);
  }

  private static String primaryKey(Table table) {
    String clustering = table.clustering().isEmpty() ? "" : ", " + names(table.clustering());
    return "PRIMARY KEY ((" + names(table.partitionKey()) + ")" + clustering + ")";
  }

  private static List<String> clusteringOrder(Table table) {
    return table.clustering().isEmpty()
        ? List.of()
        : List.of(
            table.clustering().stream()
                .map(column -> quote(column.name()) + (column.descending() ? " DESC" : " ASC"))
                .collect(joining(", ", "CLUSTERING ORDER BY (", ")")));
  }

  /** Cassandra reads each option from its text, so numbers are quoted too. */
  private static String with(List<String> clauses, Map<String, Object> options) {
    StringJoiner all = new StringJoiner(" AND ", " WITH ", "").setEmptyValue("");
    clauses.forEach(all::add);
    options.forEach((name, value) -> all.add(quote(name) + " = " + optionValue(value)));
    return all.toString();
  }

  private static String optionValue(Object value) {
    return value instanceof Map<?, ?> entries
        ? entries.entrySet().stream()
            .map(entry -> optionValue(entry.getKey()) + ": " + optionValue(entry.getValue()))
            .collect(joining(", ", "{", "}"))
        : literal(value.toString());
  }

  public static String dropView(String keyspace, String view) {
    return "DROP MATERIALIZED VIEW " + qualified(keyspace, view);
  }

  public static String changeType(TypeChange change) {
    String type = "TYPE " + qualified(change.keyspace(), change.name());
    if (change instanceof TypeChange.Create create) {
      return "CREATE " + type + columns(create.fields());
    } else if (change instanceof TypeChange.AddField add) {
      return "ALTER " + type + " ADD " + column(add.field().name(), add.field().type(), false);
    } else if (change instanceof TypeChange.RenameFields rename) {
      return rename.renames().entrySet().stream()
          .map(each -> quote(each.getKey()) + " TO " + quote(each.getValue()))
          .collect(joining(" AND ", "ALTER " + type + " RENAME ", ""));
    }
    return "DROP " + type;
  }

  public static String dropTable(String keyspace, String table) {
    return "DROP TABLE " + qualified(keyspace, table);
  }

  public static String dropTableIfExists(String keyspace, String table) {
    return "DROP TABLE IF EXISTS " + qualified(keyspace, table);
  }

  public static String truncate(String keyspace, String table) {
    return "TRUNCATE " + qualified(keyspace, table);
  }

  public static String addColumns(Table table, List<SchemaChange.NewColumn> columns) {
    return alter(table) + " ADD" + columns(columns);
  }

  private static String columns(List<SchemaChange.NewColumn> columns) {
    return columns.stream()
        .map(column -> column(column.name(), column.type(), column.isStatic()))
        .collect(joining(", ", " (", ")"));
  }

  public static String dropColumns(Table table, List<TableColumn> columns) {
    return alter(table) + " DROP (" + names(columns) + ")";
  }

  public static String renameColumn(Table table, String column, String newName) {
    return alter(table) + " RENAME " + quote(column) + " TO " + quote(newName);
  }

  public static String createIndex(Table table, Index index) {
    Map<String, String> options = new TreeMap<>(index.options());
    String kind = requireNonNullElse(options.remove(Index.CLASS), "StorageAttachedIndex");
    return "CREATE CUSTOM %s USING %s%s"
        .formatted(
            indexOn(table, index),
            literal(kind),
            options.isEmpty() ? "" : " WITH OPTIONS = " + optionValue(options));
  }

  /** Before Cassandra 5 this kind has no name, and is the only default. */
  public static String createLegacyIndex(Table table, Index index, boolean named) {
    return "CREATE " + indexOn(table, index) + (named ? " USING " + literal(Index.LEGACY) : "");
  }

  private static String indexOn(Table table, Index index) {
    DataType type = table.column(index.column()).type();
    boolean isPlain = type instanceof StructType || type instanceof SequenceType.VectorOf;
    String column = quote(index.column());
    return "INDEX %s ON %s (%s)"
        .formatted(
            quote(index.name()),
            nameOf(table),
            isPlain ? column : indexTarget(index.target(), column));
  }

  /** Returns how CQL names a part of a collection, or a scalar. */
  public static String indexTarget(Index.Target target, String column) {
    return switch (target) {
      case VALUE -> column;
      case FULL -> "full(" + column + ")";
      case ELEMENTS -> "values(" + column + ")";
      case KEYS -> "keys(" + column + ")";
      case ENTRIES -> "entries(" + column + ")";
    };
  }

  public static String dropIndex(String keyspace, String name) {
    return "DROP INDEX " + qualified(keyspace, name);
  }

  public static String listRoles(String role) {
    return "LIST ROLES OF " + literal(role);
  }

  public static String listUnmask(Table table, String role) {
    return "LIST UNMASK PERMISSION ON TABLE %s OF %s".formatted(nameOf(table), literal(role));
  }

  /** Returns a type's name, with every nested collection frozen, as CQL demands. */
  public static String typeName(DataType type) {
    return (type instanceof ScalarType ? type : freezeParts(type, false)).cqlName();
  }

  private static DataType freezeParts(DataType type, boolean nested) {
    List<DataType> parts = type.parts().stream().map(part -> freezeParts(part, true)).toList();
    boolean frozen = nested || !type.isMultiCell();
    if (type instanceof SequenceType.ListOf) {
      return new SequenceType.ListOf(parts.get(0), frozen);
    } else if (type instanceof SequenceType.SetOf) {
      return new SequenceType.SetOf(parts.get(0), frozen);
    } else if (type instanceof SequenceType.VectorOf vector) {
      return new SequenceType.VectorOf(parts.get(0), vector.dimension());
    } else if (type instanceof MapType) {
      return new MapType(parts.get(0), parts.get(1), frozen);
    } else if (type instanceof StructType struct) {
      return new StructType(struct.name(), struct.fieldNames(), parts, frozen);
    }
    return type;
  }

  private static String alter(Table table) {
    return (table.view() == null ? "ALTER TABLE " : "ALTER MATERIALIZED VIEW ") + nameOf(table);
  }

  private static String nameOf(Table table) {
    return qualified(table.keyspace(), TableNames.of(table));
  }

  private static String column(String name, DataType type, boolean isStatic) {
    return quote(name) + " " + typeName(type) + (isStatic ? " STATIC" : "");
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}

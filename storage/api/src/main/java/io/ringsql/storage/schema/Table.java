package io.ringsql.storage.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column family, shown as a table.
 *
 * @param id names the table's stored rows. TRUNCATE gives a new one, so old rows cannot return
 * @param columns all columns, in the order in which {@code SELECT *} shows them
 * @param partitionKey the columns that place a partition, in key order
 * @param clustering the columns that sort a partition's rows, in key order
 * @param nextColumnId the id for the next column that is added
 * @param defaultTtl seconds that a written cell lives unless the write says otherwise; 0 is forever
 * @param nullableKeys whether a key column can read as null. A partition with only static cells is
 *     a row without clustering values, and on Cassandra a value of no bytes reads as null
 * @param view null unless this is a materialized view
 */
public record Table(
    long id,
    String keyspace,
    String name,
    List<TableColumn> columns,
    List<TableColumn> partitionKey,
    List<TableColumn> clustering,
    int nextColumnId,
    int defaultTtl,
    Kind kind,
    boolean nullableKeys,
    TableOptions options,
    @Nullable ViewQuery view) {
  /** Whose table this is. */
  public enum Kind {
    TABLE,
    /** A materialized view, or the description of a {@link SavedView}. Both are read-only. */
    VIEW,
    /** One of the store's own. */
    SYSTEM,
    /** A generation of a {@link Summary}, which only its refresh writes. */
    SUMMARY
  }

  public Table {
    columns = List.copyOf(columns);
    partitionKey = List.copyOf(partitionKey);
    clustering = List.copyOf(clustering);
  }

  /** Starts a definition, which gets its id when {@link SchemaChange.CreateTable} applies it. */
  public static TableBuilder builder(String keyspace, String name) {
    return new TableBuilder(keyspace, name);
  }

  public String qualifiedName() {
    return keyspace + "." + name;
  }

  /** Returns the partition key's columns, then the clustering columns. */
  public List<TableColumn> primaryKey() {
    return Stream.concat(partitionKey.stream(), clustering.stream()).toList();
  }

  public Optional<TableColumn> findColumn(String columnName) {
    return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
  }

  public TableColumn column(String columnName) {
    return findColumn(columnName)
        .orElseThrow(
            () ->
                SqlState.NO_SUCH_COLUMN
                    .error("Table %s has no column '%s'", qualifiedName(), columnName)
                    .among(columnName, visibleColumns().stream().map(TableColumn::name).toList()));
  }

  /** Says whether the table was defined without a primary key. */
  public boolean hasHiddenKey() {
    return !partitionKey.isEmpty() && partitionKey.get(0).rules().hiddenKey();
  }

  public boolean hasStatics() {
    return columns.stream().anyMatch(TableColumn::isStatic);
  }

  public boolean hasCounters() {
    return columns.stream().anyMatch(TableColumn::isCounter);
  }

  /** Returns the primary key as the metadata shows it, which is empty if it is hidden. */
  public List<TableColumn> declaredKey() {
    return primaryKey().stream().filter(column -> !column.isHidden()).toList();
  }

  /** Returns the name of the PRIMARY KEY constraint. */
  public String primaryKeyName() {
    return requireNonNullElse(options.keyNames().primary(), name + "_pkey");
  }

  /** Returns the columns that are not {@linkplain TableColumn#isHidden hidden}. */
  public List<TableColumn> visibleColumns() {
    return columns.stream().filter(column -> !column.isHidden()).toList();
  }

  /** Whether any column has {@link ColumnRules}. */
  public boolean hasRules() {
    return columns.stream().anyMatch(column -> !column.rules().isEmpty());
  }

  /** Returns this table with {@code changed} in place of the column that has its id. */
  public Table withColumn(TableColumn changed) {
    return withColumns(
        columns.stream().map(old -> old.id() == changed.id() ? changed : old).toList());
  }

  Table withId(long newId) {
    return withIdAndName(newId, name);
  }

  /** The primary key keeps its name, as in PostgreSQL. */
  Table withName(String newName) {
    KeyNames kept = new KeyNames(primaryKeyName(), options.keyNames().unique());
    return withIdAndName(id, newName).withOptions(defaultTtl, options.with(kept));
  }

  /** One without a key can only be scanned, so everyone may. */
  Table asSummary() {
    TableOptions given =
        options.with(Map.of(TableOptions.SCANNABLE, String.valueOf(hasHiddenKey())));
    return new Table(
        0,
        keyspace,
        name,
        columns,
        partitionKey,
        clustering,
        nextColumnId,
        0,
        Kind.SUMMARY,
        nullableKeys,
        given,
        null);
  }

  private Table withIdAndName(long newId, String newName) {
    return new Table(
        newId,
        keyspace,
        newName,
        columns,
        partitionKey,
        clustering,
        nextColumnId,
        defaultTtl,
        kind,
        nullableKeys,
        options,
        view);
  }

  public Table withOptions(int newTtl, TableOptions newOptions) {
    return new Table(
        id,
        keyspace,
        name,
        columns,
        partitionKey,
        clustering,
        nextColumnId,
        newTtl,
        kind,
        nullableKeys,
        newOptions,
        view);
  }

  Table withColumnAdded(SchemaChange.NewColumn column) {
    TableColumn.Role role = column.isStatic() ? TableColumn.Role.STATIC : TableColumn.Role.REGULAR;
    TableColumn added =
        new TableColumn(nextColumnId, column.name(), column.type(), role, false, column.rules());
    return withColumns(Stream.concat(columns.stream(), Stream.of(added)).toList());
  }

  Table withoutColumn(TableColumn dropped) {
    return withColumns(columns.stream().filter(column -> !column.equals(dropped)).toList())
        .withOptions(defaultTtl, options.withoutColumn(dropped.name()));
  }

  /** Returns this table with each column's type changed. */
  Table withTypes(UnaryOperator<DataType> change) {
    return withColumns(
        columns.stream()
            .map(
                old ->
                    new TableColumn(
                        old.id(),
                        old.name(),
                        change.apply(old.type()),
                        old.role(),
                        old.descending(),
                        old.rules()))
            .toList());
  }

  private Table withColumns(List<TableColumn> all) {
    Map<Integer, TableColumn> byId = all.stream().collect(toMap(TableColumn::id, column -> column));
    UnaryOperator<TableColumn> renewed = key -> requireNonNull(byId.get(key.id()));
    return new Table(
        id,
        keyspace,
        name,
        all,
        partitionKey.stream().map(renewed).toList(),
        clustering.stream().map(renewed).toList(),
        all.stream().mapToInt(column -> column.id() + 1).reduce(nextColumnId, Math::max),
        defaultTtl,
        kind,
        nullableKeys || all.stream().anyMatch(TableColumn::isStatic),
        options,
        view);
  }
}
